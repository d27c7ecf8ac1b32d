import codecs
from pathlib import Path

import jsonschema
import pytest
import yaml
from paa_contracts import load_schema

from scout_core.testing import Sandbox
from scout_paa import api
from scout_paa.api import INBOUND
from tests.plugins.autonomy.paa.world import (
    approval,
    ask,
    at,
    declaration_file,
    edit,
    paa,
    prepare,
    promote,
    proposal,
    refused,
)

SHIPPED = sorted((Path(__file__).parents[4] / "contracts/paa").iterdir())


def producers(scout):
    [task] = (row for row in scout.rows("paa", "status") if row["task"] == INBOUND)
    return [(each["technique"], each["producer"], each["status"]) for each in task["evaluators"]]


def test_two_declarations_are_shipped_and_fit_the_published_schema():
    found = {path.name: yaml.safe_load(path.read_text()) for path in SHIPPED}
    for content in found.values():
        jsonschema.validate(content, load_schema("paa-task"))
        assert "scopes" not in content
    assert {name: (c["initial_position"], c["deployment"]) for name, c in found.items()} == {
        "canonical_promotion.v1.yaml": ("hitl", "disabled"),
        "inbound_reply_surfacing.v1.yaml": ("hitl", "shadow"),
    }


def test_init_copies_them_and_overwrites_neither(scout):
    scout.run("init")
    copies = sorted((scout.root / "contracts/paa").iterdir())
    assert [each.read_bytes() for each in copies] == [each.read_bytes() for each in SHIPPED]
    copies[0].write_text("mine")
    scout.run("init")
    assert copies[0].read_text() == "mine"


def test_each_evaluator_is_bound_to_its_producer(shadow):
    assert producers(shadow) == [
        ("deterministic", "content_invariants", "implemented"),
        ("deterministic", "author_rate", "implemented"),
        ("deterministic", "rule_critic", "implemented"),
        ("llm_judge", "response_quality", "implemented"),
        ("human", "grade", "implemented"),
    ]


def test_an_advisory_evaluator_with_no_plugin_is_future_and_reported(shadow):
    shadow.without.append("scout-llm")
    assert ("llm_judge", None, "future") in producers(shadow)
    assert "registered as future" in shadow.run("paa", "show", INBOUND).stderr
    assert "no plugin produces it: response_quality (llm_judge" in shadow.run("doctor").output


def test_a_blocking_evaluator_with_no_plugin_fails_to_load(shadow):
    shadow.without.append("scout-gates")
    assert "no installed plugin produces content_invariants" in refused(shadow, "show", INBOUND)
    assert "no installed plugin" in refused(shadow, *proposal(shadow))


def test_activation_writes_the_next_version_once(shadow):
    first = declaration_file(shadow).read_bytes()
    assert paa(shadow, "activate", INBOUND)["changed"]
    written = yaml.safe_load(declaration_file(shadow, 2).read_text())
    assert written == yaml.safe_load(first) | {"version": 2, "deployment": "active"}
    assert declaration_file(shadow).read_bytes() == first
    assert not paa(shadow, "activate", INBOUND)["changed"]
    assert paa(shadow, "deactivate", INBOUND)["declaration_version"] == 3
    assert ask(shadow)["status"] == "surfaced"


def test_a_new_version_resets_the_position(hotl):
    declaration_file(hotl, 3).write_bytes(declaration_file(hotl, 2).read_bytes())
    edit(declaration_file(hotl, 3), version=3)
    shown = paa(hotl, "show", INBOUND)
    assert (shown["declaration_version"], shown["current_position"]) == (3, "hitl")
    assert shown["latest_position_event"] is None


def test_an_edit_in_place_loses_the_position_and_undoing_it_revives_nothing(hotl):
    original = (file := declaration_file(hotl, 2)).read_bytes()
    edit(file, description="Something else.")
    assert ask(hotl)["status"] == "pending"
    event = paa(hotl, "show", INBOUND)["latest_position_event"]
    assert (event["actor"], event["reason"]) == ("scout:automatic", "its declaration was edited")
    file.write_bytes(original)
    assert at(hotl) == "hitl"


def test_a_position_from_shadow_does_not_survive_being_made_active_by_hand(shadow):
    paa(shadow, *approval(paa(shadow, *proposal(shadow))))
    edit(declaration_file(shadow), deployment="active")
    assert ask(shadow)["status"] == "pending"


def test_an_edit_in_place_voids_open_motions(shadow):
    motion = paa(shadow, *proposal(shadow))
    edit(declaration_file(shadow), description="Something else.")
    assert "has changed since this was proposed" in refused(shadow, *approval(motion))


def test_a_rollback_revives_no_earlier_position(hotl):
    paa(hotl, "activate", INBOUND, "--per-project")
    declaration_file(hotl, 3).unlink()
    assert ask(hotl)["status"] == "pending"
    assert "paa restore" in hotl.run("paa", "status").stderr


def test_a_rollback_keeps_no_position_and_cannot_switch_enforcement_off(hotl):
    declaration_file(hotl, 2).unlink()
    assert ask(hotl)["status"] == "pending"
    hotl.run("paa", "restore")
    assert declaration_file(hotl, 2).exists()
    assert at(hotl) == "hitl"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: f"# Ours.\n{text}".replace("\n", "\r\n").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
    ],
)
def test_saving_a_declaration_again_is_no_edit(hotl, save):
    (file := declaration_file(hotl, 2)).write_bytes(save(file.read_text()))
    assert at(hotl) == "hotl"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"initial_position": "hotl"}, "only a motion can go higher"),
        ({"deployment": "on"}, "$.deployment"),
        ({"colour": "red"}, "colour"),
        ({"version": "two"}, "a number as its `version`"),
        ({"version": 2**40}, "at most"),
        ({"position_policy": {"hitl": "blocking", "hotl": "blocking"}}, "only async there"),
    ],
)
def test_a_faulty_declaration_is_refused_by_name(shadow, changes, words):
    edit(file := declaration_file(shadow), **changes)
    error = refused(shadow, "show", INBOUND)
    assert file.name in error
    assert words in error


def test_two_files_cannot_declare_one_version(shadow):
    (twin := shadow.root / "contracts/paa/copy.yaml").write_text(
        declaration_file(shadow).read_text()
    )
    edit(twin, description="Something else.")
    assert "both declare" in refused(shadow, "show", INBOUND)


@pytest.mark.parametrize("files", ["none", "as shipped"])
def test_another_machine_takes_declarations_and_evidence_from_the_store(hitl, tmp_path, files):
    other = Sandbox(tmp_path / "other")
    store = hitl.open().config.store.replace(":///scout.db", f":///{hitl.root}/scout.db")
    other.clock = hitl.clock
    other.configure(store=store)
    prepare(other)
    for file in (other.root / "contracts/paa").iterdir() if files == "none" else ():
        file.unlink()
    assert ask(other)["status"] == "pending"
    motion = promote(hitl)
    assert ask(other)["status"] == "surfaced"
    kept = (hitl.root / motion.evidence_ref).read_bytes()
    assert api.read_evidence(other.open(), motion.evidence_sha256) == kept
    other.run("paa", "restore")
    assert (other.root / motion.evidence_ref).read_bytes() == kept
    assert (at(other), at(hitl)) == ("hotl", "hotl")
    other.close()
