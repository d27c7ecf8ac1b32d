import hashlib
import json
from importlib.resources import files
from pathlib import Path

import attrs
import pytest
import yaml
from jsonschema import Draft202012Validator

from scout_witness.api import Declaration
from tests.plugins.research.witness.houses import DEMO
from tests.plugins.research.witness.lab import merged

SCHEMA = json.loads((files("scout_contracts") / "witness_declaration.json").read_bytes())
MODEL = {"name": "m", "sha256": "a" * 64, "released": "2026-09-02", "release_source": "Its card"}


def test_a_declaration_is_frozen_under_its_hash_and_meets_the_contract(lab):
    [declared] = lab.scout.rows("witness", "declare", lab.write(learned_components=[MODEL]))
    frozen = Path(declared["path"]).read_bytes()
    assert hashlib.sha256(frozen).hexdigest() == declared["sha256"]
    assert json.loads(frozen)["cutoff"] == "2026-09-02"
    Draft202012Validator.check_schema(SCHEMA)
    for content in (frozen, (DEMO / "declaration.yaml").read_bytes()):
        Draft202012Validator(SCHEMA).validate(yaml.safe_load(content))
    assert lab.scout.rows("witness", "declare", declared["path"], status=2) == []  # Wrong folder.
    assert lab.scout.rows("witness", "declare", lab.scout.write("x.json", frozen)) == [declared]


def test_the_contract_and_the_record_have_the_same_keys():
    def compare(cls, schema):
        fields = attrs.fields(cls)
        assert {each.name for each in fields} == schema["properties"].keys()
        required = {each.name for each in fields if each.default is attrs.NOTHING}
        assert required == set(schema.get("required", []))
        for each in fields:
            if attrs.has(each.type) and isinstance(each.type, type):
                compare(each.type, schema["properties"][each.name])

    compare(Declaration, SCHEMA)


def test_any_change_makes_a_new_declaration_but_layout_does_not(lab):
    first, path = lab.declare(), lab.write()
    path.write_bytes(b"\xef\xbb\xbf# A comment\r\n" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert lab.scout.rows("witness", "declare", path)[0]["sha256"] == first
    hashes = {first, lab.declare(budget={"calls": 2001}), lab.declare(requests={"seed": 2})}
    for notes in ("{}", "[]"):
        lab.scout.write("seed/notes.json", notes)
        hashes.add(lab.declare(state={"seed": "seed"}))
    assert [each["status"] for each in lab.scout.rows("witness", "list")] == ["never run"] * 5
    assert len(hashes) == 5


def test_a_component_released_after_the_cut_off_is_refused(lab):
    late = [MODEL | {"released": "2026-09-03"}]
    message = lab.refusal("declare", lab.write(learned_components=late))
    assert "m was released on 2026-09-03, after the cut-off of 2026-09-02" in message
    assert lab.scout.rows("witness", "list") == []
    lab.declare(learned_components=late, cutoff="2026-10-01")


def test_weights_must_have_the_hash_that_pins_them(lab):
    lab.scout.write("weights.bin", "other")
    path = lab.write(learned_components=[MODEL | {"file": "weights.bin"}])
    assert "is not pinned by it" in lab.refusal("declare", path)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"scope": None}, "scope: required"),
        ({"scope": " "}, "scope: "),
        ({"learned_components": None}, "learned_components: required"),
        ({"learned_components": [MODEL | {"release_source": None}]}, "release_source: required"),
        ({"learned_components": [MODEL | {"sha256": "v1"}]}, "learned_components[0].sha256"),
        ({"external_inputs": ["requirement", "diagnosis"]}, "'diagnosis' is not one of"),
        ({"external_inputs": ["outcome"]}, "list requirement"),
        ({"budjet": 1}, "the nearest is 'budget'"),
        ({"significance": 0.5}, "significance: "),
        ({"significance": "nan"}, "expected a number"),
        ({"predictions": {"holding_drop": -0.1}}, "predictions.holding_drop"),
        ({"predictions": {"successor_gain": None}}, "or neither"),
        ({"budget": {"rounds_to_learn": 9}}, "is more than horizon.rounds_per_era"),
        ({"horizon": {"eras": 10**30}}, "horizon.eras"),
        ({"horizon": {"eras": 10**6}}, "the limit is 1,000,000"),
        ({"state": {"seed": "nowhere"}}, "nowhere is not a folder"),
        ({"house": {"plugin": "comand"}}, "command"),
        ({"house": {"plugin": "command", "options": {"command": "a 'b"}}}, "closing quotation"),
    ],
)
def test_a_faulty_declaration_is_refused_with_its_key(lab, changes, message):
    path = lab.write()
    content = yaml.safe_load(path.read_text())
    path.write_text(yaml.safe_dump(merged(content, changes)))
    assert message in lab.refusal("declare", path, status=2)


def test_too_few_histories_bring_a_warning(lab):
    result = lab.scout.run("witness", "declare", lab.write(requests={"histories": 5}))
    assert "too few (5)" in result.stderr
    assert "too few" not in lab.scout.run("witness", "declare", lab.write()).stderr
