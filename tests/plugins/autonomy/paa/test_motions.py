import hashlib
import json

import jsonschema
import pytest
from paa_contracts import load_schema

from scout_core import StoreError
from scout_core.testing import Sandbox
from scout_paa import api
from scout_paa.api import INBOUND
from tests.plugins.autonomy.paa.world import (
    approval,
    artifact,
    at,
    decision,
    history,
    paa,
    prepare,
    promote,
    proposal,
    refused,
)
from tests.stores import sql

DEMOTION = "demote", INBOUND, "--reason", "A bad week."


def kinds(scout):
    return [each.event for each in api.events(scout.open())]


def test_show_prints_sorted_indented_json(shadow):
    expected = {
        "task": INBOUND,
        "declaration_version": 1,
        "deployment": "shadow",
        "initial_position": "hitl",
        "scope": None,
        "current_position": "hitl",
        "latest_position_event": None,
    }
    printed = shadow.run("paa", "show", INBOUND).stdout
    assert printed == json.dumps(expected, indent=2, sort_keys=True) + "\n"
    assert shadow.rows("paa", "show", INBOUND) == [expected]


def test_a_proposal_files_its_evidence_and_only_approval_moves_the_position(shadow):
    motion = paa(shadow, *proposal(shadow, b"proof"))
    sha256 = hashlib.sha256(b"proof").hexdigest()
    assert motion["evidence_ref"] == f"evidence/paa/{sha256}/evidence.json"
    assert (shadow.root / motion["evidence_ref"]).read_bytes() == b"proof"
    assert (motion["status"], at(shadow)) == ("proposed", "hitl")

    approved = paa(shadow, *approval(motion))
    assert (approved["status"], approved["approved_by"], at(shadow)) == (
        "executed",
        "grace",
        "hotl",
    )
    assert paa(shadow, *approval(motion)) == approved
    assert kinds(shadow) == ["motion_proposed", "motion_approved", "position_changed"]
    assert paa(shadow, "list", "--status", "executed", "--task", INBOUND) == {"motions": [approved]}
    assert paa(shadow, "list", "--status", "proposed") == {"motions": []}
    assert "already approved" in refused(shadow, "reject", motion["motion_id"], "--reason", "No.")


def test_rejection_is_terminal(shadow):
    motion = paa(shadow, *proposal(shadow))
    rejection = "reject", motion["motion_id"], "--reason", "Too soon."
    assert paa(shadow, *rejection)["status"] == paa(shadow, *rejection)["status"] == "rejected"
    assert "was rejected" in refused(shadow, *approval(motion))
    assert kinds(shadow) == ["motion_proposed", "motion_rejected"]


def test_the_actor_is_the_flag_then_the_variable_then_the_login(shadow, monkeypatch):
    monkeypatch.setenv("LOGNAME", "login")
    monkeypatch.setenv("SCOUT_PAA_ACTOR", "variable")
    arguments = proposal(shadow)
    assert paa(shadow, *arguments)["proposed_by"] == "ada"
    assert paa(shadow, *arguments[:-2])["proposed_by"] == "variable"
    monkeypatch.delenv("SCOUT_PAA_ACTOR")
    assert paa(shadow, *arguments[:-2])["proposed_by"] == "login"


@pytest.mark.parametrize("harm", [lambda file: file.write_text("{}"), lambda file: file.unlink()])
def test_tampered_or_missing_evidence_is_refused_until_restored(shadow, harm):
    motion = paa(shadow, *proposal(shadow))
    harm(shadow.root / motion["evidence_ref"])
    assert "paa restore" in refused(shadow, *approval(motion))
    shadow.run("paa", "restore")
    assert paa(shadow, *approval(motion))["status"] == "executed"


def test_a_changed_version_is_refused(shadow):
    motion = paa(shadow, *proposal(shadow))
    paa(shadow, "activate", INBOUND)
    assert "propose again under version 2" in refused(shadow, *approval(motion))


def test_an_undeclared_transition_is_refused(shadow):
    for to in ("autonomous", "manual", "hitl", "the moon"):
        assert to in refused(shadow, *proposal(shadow, to=to))
    assert not (shadow.root / "evidence").exists()


def test_an_intervening_change_is_refused_even_once_undone(hitl):
    stale = paa(hitl, *proposal(hitl, artifact(hitl.open())))
    promote(hitl)
    assert "intervening" in refused(hitl, *approval(stale))
    paa(hitl, *DEMOTION)
    assert "intervening" in refused(hitl, *approval(stale))


def test_bad_arguments_are_refused_plainly(shadow):
    assert "paa list" in refused(shadow, *approval({"motion_id": "nope"}))
    assert "tasks: canonical_promotion" in refused(shadow, "show", "nope")
    assert "leave out --scope" in refused(shadow, "show", INBOUND, "--scope", "acme")
    assert "empty" in refused(shadow, *proposal(shadow, b" \n"))
    assert "No such file" in refused(shadow, *proposal(shadow), "--evidence", "nowhere.json")
    assert "blank" in refused(shadow, *DEMOTION, "--reason", " ")
    assert "table:id" in refused(shadow, *DEMOTION, "--source-row", "42")
    assert "not a valid motion status" in refused(shadow, "list", "--status", "open")


def test_demote_makes_its_own_evidence_and_three_events(hotl):
    motion = paa(hotl, *DEMOTION, "--actor", "ada", "--source-row", "evaluations:7")
    assert (motion["status"], at(hotl)) == ("executed", "hitl")
    assert kinds(hotl)[3:] == ["motion_proposed", "motion_approved", "position_changed"]
    content = (hotl.root / motion["evidence_ref"]).read_bytes()
    assert hashlib.sha256(content).hexdigest() == motion["evidence_sha256"]
    assert json.loads(content)["source_rows"] == ["evaluations:7"]
    assert "not the declared demotion source" in refused(hotl, *DEMOTION)


def test_a_demotion_takes_effect_when_the_clock_has_gone_back(hotl):
    hotl.clock.advance(days=-400)
    paa(hotl, *DEMOTION)
    assert at(hotl) == "hitl"


def test_a_demotion_needs_neither_its_files_nor_the_gates(hotl):
    hotl.write(f"contracts/paa/{INBOUND}.v2.yaml", "{")
    (hotl.root / "evidence").rename(hotl.root / "moved")
    hotl.write("evidence", "a file where the folder was")
    hotl.without.append("scout-gates")
    assert paa(hotl, *DEMOTION)["to_position"] == "hitl"


@pytest.mark.parametrize("name", ["ada", " ADA ", "ａｄａ"])
def test_the_approver_is_a_second_operator(shadow, name):
    motion = paa(shadow, *proposal(shadow))
    assert "a second operator must approve" in refused(shadow, *approval(motion, name))


def test_someone_who_works_alone_can_opt_out_and_the_event_says_so(shadow):
    shadow.configure(autonomy={"second_operator": False})
    paa(shadow, *approval(paa(shadow, *proposal(shadow)), "ada"))
    event = paa(shadow, "show", INBOUND)["latest_position_event"]
    assert "approved by its proposer" in event["reason"]


def test_a_disabled_task_cannot_be_promoted(shadow):
    assert "is disabled" in refused(shadow, *proposal(shadow, task="canonical_promotion"))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"decision": decision(outcome="ineligible")}, 'outcome is "ineligible"'),
        ({"decision": decision(to_position="autonomous")}, "to_position"),
        ({"task": "canonical_promotion"}, "its task"),
        ({"declaration_version": 1}, "version is 1, not 2"),
        ({"scope": "acme"}, 'scope is "acme", not null'),
        ({"policy": {"id": "my_own", "version": "1"}}, "its policy"),
        ({"generated_at": "2031-01-01T00:00:00Z"}, "in the future"),
        ({"window": None}, "malformed"),
        ({"source_references": [f"evidence/paa/{'0' * 64}/evidence.json"]}, "0" * 64),
    ],
)
def test_an_active_task_needs_an_eligible_artifact_of_its_own(hitl, changes, words):
    assert words in refused(hitl, *proposal(hitl, artifact(hitl.open(), **changes)))


def test_an_active_task_takes_no_other_evidence(hitl):
    assert "no decision artifact" in refused(hitl, *proposal(hitl))


def test_the_report_is_made_again_at_proposal_and_at_approval(hitl, auditor):
    arguments = proposal(hitl, artifact(hitl.open()))
    motion = paa(hitl, *arguments)
    auditor.missing = ["Too few grades."]
    assert "Too few grades." in refused(hitl, *arguments)
    assert "Too few grades." in refused(hitl, *approval(motion))
    hitl.plugins.remove(auditor)
    assert "no installed plugin makes the report" in refused(hitl, *approval(motion))


def test_an_artifact_from_before_a_demotion_is_spent(hitl):
    arguments = proposal(hitl, artifact(hitl.open()))
    paa(hitl, *approval(paa(hitl, *arguments)))
    paa(hitl, *DEMOTION)
    assert "before the last demotion" in refused(hitl, *arguments)


def test_an_attachment_is_cited_kept_and_hashed_again(hitl):
    attach = "--attach", hitl.write("witness.json", "a run")
    motion = paa(hitl, *proposal(hitl, artifact(hitl.open())), *attach)
    cited = json.loads((hitl.root / motion["evidence_ref"]).read_bytes())["source_references"][-1]
    assert (hitl.root / cited).read_text() == "a run"
    hitl.write(cited, "a better run")
    assert cited.split("/")[2] in refused(hitl, *approval(motion))
    assert "only to a decision artifact" in refused(hitl, *proposal(hitl), *attach)


def test_events_fit_the_published_schema(hotl):
    paa(hotl, *DEMOTION)
    events = [each.to_json_dict() for each in api.events(hotl.open())]
    assert len(events) == 6
    for event in events:
        jsonschema.validate(event, load_schema("paa-autonomy-event"))


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE autonomy_events SET to_position = 'autonomous'",
        "DELETE FROM autonomy_events",
        "DELETE FROM paa_declarations",
        "UPDATE paa_evidence SET sha256 = 'x' || sha256",
        pytest.param(
            "INSERT OR REPLACE INTO autonomy_events SELECT * FROM autonomy_events",
            marks=pytest.mark.sqlite,
        ),
    ],
)
def test_history_is_append_only(hotl, statement):
    with pytest.raises(StoreError, match="append-only"):
        sql(hotl, statement)


def test_a_motion_shares_the_transaction_around_it(hotl):
    workspace, before = hotl.open(), history(hotl)

    def demote_then_fail():
        with workspace.store.transaction():
            api.demote(workspace, INBOUND, reason="A trial.")
            assert api.position(workspace, INBOUND).current == "hitl"
            raise InterruptedError

    with pytest.raises(InterruptedError):
        demote_then_fail()
    assert history(hotl) == before


def test_the_same_steps_on_the_same_clock_give_the_same_history(hotl, tmp_path):
    again = Sandbox(tmp_path / "again")
    prepare(again)
    paa(again, "activate", INBOUND)
    promote(again)
    assert paa(again, *DEMOTION) == paa(hotl, *DEMOTION)
    assert history(again) == history(hotl)
    again.close()
