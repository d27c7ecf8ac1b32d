import json
from base64 import b64encode

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scout_core import Evaluation
from scout_evidence._redaction import fields_of, is_marker, redact
from scout_grading.api import Graded
from scout_phase1.api import Criterion, Report
from scout_store_sql.api import SqlStore
from tests.plugins.autonomy.evidence.world import TEXT, Z, contents, create, leaks, read, verify
from tests.stores import sql

NEW = {name: f"zqnew{name}zq" for name in ("evaluation", "grade", "audit", "finding", "number")}
NEW["number"] = "4455667788990011"


@pytest.fixture
def new_fields(monkeypatch):
    """Records as a later version of another plugin might make them."""
    later = attrs.make_class("Later", {"mood": attrs.field()}, (Evaluation,), frozen=True)
    evaluations, grade, report = SqlStore.evaluations, Graded.as_json, Report.as_json

    def with_a_mood(store, ids):
        found = (attrs.asdict(each, recurse=False) for each in evaluations(store, ids))
        return [later(mood=NEW["evaluation"], **each) for each in found]

    def with_a_criterion(self):
        added = Criterion("novel", "Novel", "failed", findings=[NEW["finding"]])
        document = report(attrs.evolve(self, criteria=[*self.criteria, added]))
        return document | {"host": NEW["audit"]}

    more = {"email": NEW["grade"], "phone": int(NEW["number"])}
    monkeypatch.setattr(SqlStore, "evaluations", with_a_mood)
    monkeypatch.setattr(Graded, "as_json", lambda self: grade(self) | more)
    monkeypatch.setattr(Report, "as_json", with_a_criterion)


def test_no_sentinel_survives_unless_redaction_is_off(seeded, out, turn_redaction_off):
    before = seeded.write("before.bin", json.dumps(Z))
    create(seeded, out, "--before", before)
    key = (seeded.root / ".scout/evidence.key").read_text().strip()
    assert leaks(contents(out), Z | {"key": key, "folder": str(seeded.root)}) == set()
    assert read(out, "bundle-manifest.json")["absent"] == {}
    assert read(out, "before.json")["bytes"] == len(json.dumps(Z))

    turn_redaction_off()
    create(seeded, out, "--force")
    assert leaks(contents(out), Z) == set(Z)


def test_a_new_field_is_stripped_unless_redaction_is_off(
    seeded, out, new_fields, turn_redaction_off
):
    create(seeded, out)
    assert leaks(contents(out), NEW) == set()
    assert read(out, "after-evaluation.json")["mood"]["length"] == len(NEW["evaluation"])
    assert read(out, "grade.json")["phone"]["length"] == 16
    assert is_marker(read(out, "audit.json")["criteria"]["novel"]["findings"][0])
    assert "__redacted__" not in (out / "audit.md").read_text()
    verify(seeded, out)

    turn_redaction_off()
    create(seeded, out, "--force")
    assert leaks(contents(out), NEW) == set(NEW)


@pytest.mark.parametrize("lead", [b"", b"a", b"ab"])
def test_the_search_finds_a_sentinel_in_base64(lead):
    assert leaks({"file": b64encode(lead + Z["note"].encode() + b"!")}, Z) == {"note"}


def test_what_shows_behaviour_is_kept(seeded, out):
    create(seeded, out)
    assert read(out, "source.json")["text"] == {
        "__redacted__": True,
        "kind": "hash_length",
        "length": len(TEXT),
        "sha256": read(out, "source.json")["text"]["sha256"],
    }
    evaluation, grade = read(out, "after-evaluation.json"), read(out, "grade.json")
    assert (evaluation["status"], evaluation["evaluated_on"]) == ("surfaced", "2026-03-01")
    assert is_marker(evaluation["evaluated_at"])
    assert evaluation["draft"]["segments"][0]["fact_id"] == "no-server"
    assert [each["value"] for each in evaluation["verdicts"]][-2:] == ["pass", "pass"]
    assert (grade["action_judgment"], grade["factual_disposition"]) == ("fail", None)
    [violation] = [v for v in read(out, "gate-block.json")["violations"] if v["offending_text"]][:1]
    assert (violation["gate"], violation["reason_code"]) == ("content_invariants", "fact_ids")
    identities = read(out, "bundle-manifest.json")["identities"]
    assert (identities["model_id"], identities["prompt_revision"]) == ("my-model", "ab" * 6)


def test_free_text_in_a_corrupt_grade_is_stripped(seeded, out):
    sql(seeded, "UPDATE grades SET action_judgment = ?, dimensions = ?", "zqalicezq", "zqbobzq")
    create(seeded, out)
    assert leaks(contents(out), {"a": "zqalicezq", "b": "zqbobzq"}) == set()


def test_no_two_markers_share_a_hash(seeded, out, tmp_path):
    """Equal hashes would show that two fields, or two bundles, have the same author."""
    create(seeded, out)
    seeded.clock.advance(seconds=1)
    create(seeded, other := tmp_path / "other")
    hashes = [each["sha256"] for folder in (out, other) for each in read(folder, "redactions.json")]
    assert len(set(hashes)) == len(hashes) > 40


_KEYS = st.sampled_from(["kept", "other", "zq secret", "__redacted__"])
_DOCUMENTS = st.recursive(
    st.sampled_from([None, "", "zq secret", 7, True]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3),
)


@given(_DOCUMENTS)
def test_any_document_keeps_only_what_a_rule_names(document):
    rule = {"kept": [{"kept": lambda value: value == 7}]}
    kept, records = redact("a.json", {"kept": document}, rule, b"key")
    assert "zq" not in json.dumps([kept, [attrs.asdict(each) for each in records]])
    markers = {path: value for path, value in fields_of(kept) if is_marker(value)}
    assert markers == {each.path: each.marker() for each in records}
