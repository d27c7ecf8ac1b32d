"""From a candidate to a dossier's next version, under each position."""

import json
from contextlib import suppress

import pytest

from scout_canonical import _promotion
from scout_canonical._claims import Claim
from scout_canonical.api import report
from scout_core import StoreError
from scout_grading.api import Submission, state_manager
from scout_paa._bindings import bindings
from scout_paa.api import declarations, position
from tests.stores import sql, stored_bytes

TASK = "canonical_promotion"
QUESTION = "Is there an acme database I can use without running a server?"
FACT = {"id": "no-server", "text": "It runs with no server.", "questions": [QUESTION]}
MIT = "The licence is MIT."


@pytest.fixture
def active(scout):
    scout.without = ["scout-digest"]
    scout.dossier(facts=[FACT], prohibitions=[{"id": "promise", "phrase": "guaranteed"}])
    scout.configure(default_length_limit=200)
    scout.run("paa", "activate", TASK)
    return scout


def canonical(scout, *arguments, status=0):
    return scout.rows("canonical", *arguments, status=status)


def dossier(scout):
    return scout.open().dossier("acme")


def correct(scout, edited_text, post=QUESTION, author="carol"):
    scout.scan({"text": post, "author": author})
    id = max(row["id"] for row in scout.rows("list"))
    grade = {"relevance_judgment": "correct", "action_judgment": "fail", "dimensions": ["wording"]}
    submission = Submission(id, grade | {"edited_text": edited_text})
    state_manager(scout.open()).save(submission, source="cli")


def judge(scout, count, start=0, verdict="approve"):
    promotion = _promotion.Promotion(scout.open())
    for number in range(start, start + count):
        claim = Claim(fact_id=f"f{number}", text=f"It has feature {number}.", source="ada")
        getattr(promotion, verdict)(promotion.propose("acme", claim, "operator", "ada").id, "bob")


def test_it_is_refused_until_activated_and_at_manual(scout):
    scout.dossier()
    line = ["canonical", "propose", "acme", MIT]
    assert f"paa activate {TASK}` enables it" in scout.run(*line, status=1).stderr
    scout.run("paa", "activate", TASK, "--start-at", "manual")
    assert "written by hand" in scout.run(*line, status=1).stderr
    assert canonical(scout, "list", "--all") == []


def test_both_declared_evaluators_are_bound(active):
    found = bindings(workspace := active.open(), declarations(workspace)[TASK])
    assert [each.identity.name for each in found] == ["claim_admissibility", "canonical_truth"]


def test_an_approved_fact_is_the_next_version_and_answers_posts(active):
    asked = "Which licence does acme have?"
    canonical(active, "propose", "acme", MIT, "--question", asked, "--source", "LICENSE")
    assert (dossier(active).version, len(dossier(active).facts)) == ("1", 1)
    [approved] = canonical(active, "approve", 1, "--actor", "bob")
    assert canonical(active, "approve", 1) == [approved]
    now = dossier(active)
    assert approved["changes"] == [{"added": True, "version": "2", "revision": now.revision}]
    assert now.fact("licence").source == "LICENSE; candidate 1, approved by bob on 2026-03-01"
    active.scan(asked)
    assert [row["draft"] for row in active.rows("list")] == [MIT]
    assert "takes no verdict" in active.run("canonical", "reject", 1, status=1).stderr
    with pytest.raises(StoreError):
        sql(active, "DELETE FROM canonical_verdicts")


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["Is it MIT?"], "not_a_statement"),
        (["it runs with NO server"], "duplicate"),
        ([MIT, "--id", "no-server"], "fact_id_taken"),
        ([MIT, "--rewords", "nothing"], "fact_ids"),
        ([MIT, "--resource", "nothing"], "resource_ids"),
        (["See https://example.org/x."], "url_allowlist"),
        (["Uptime is guaranteed."], "prohibitions"),
        (["Long. " * 50], "platform_limits"),
        (["It needs 0 servers.", "--rewords", "no-server"], "new_figure"),
    ],
)
def test_an_inadmissible_claim_cannot_be_approved(active, arguments, code):
    [candidate] = canonical(active, "propose", "acme", *arguments, status=1)
    assert (candidate["status"], candidate["reason_codes"]) == ("inadmissible", [code])
    canonical(active, "approve", 1, status=1)
    assert dossier(active).version == "1"


def test_admissibility_is_checked_again_at_approval(active):
    canonical(active, "propose", "acme", MIT)
    active.dossier(facts=[FACT], prohibitions=[{"id": "legal", "phrase": "licence"}])
    [candidate] = canonical(active, "approve", 1, status=1)
    assert (candidate["reason_codes"], dossier(active).version) == (["prohibitions"], "1")


def test_corrections_and_readmes_are_each_collected_once_and_reviewed(active):
    active.dossier(facts=[FACT], proposed_facts=[{"id": "mit", "text": MIT, "source": "README:3"}])
    correct(active, "There is no server to run.")
    readme = active.write("README.md", "# Acme\n\nAcme is written in plain Python.\n")
    found = canonical(active, "collect", "--readme", readme)
    assert [(each["origin"], each["claim"]["source"]) for each in found] == [
        ("correction", "a correction of evaluation 1"),
        ("readme", "README:3"),
        ("readme", "README.md:3"),
    ]
    assert "canonical review" in active.run("project", "accept", "acme", "--all", status=1).stderr
    active.run("canonical", "review", "--actor", "bob", input="y\ny\nn\n")
    now = dossier(active)
    assert [fact.phrasings for fact in now.facts] == [
        (FACT["text"], "There is no server to run."),
        (MIT,),
    ]
    assert (now.version, now.proposed_facts) == ("3", ())
    text = (active.root / "dossiers/acme.yaml").read_text()
    assert "to run.  # a correction of evaluation 1; candidate 1, approved by bob" in text
    assert canonical(active, "collect", "--readme", readme) == []


@pytest.mark.parametrize(
    ("correction", "codes"),
    [
        ("No server, Carol.", ["names_a_person"]),
        ("No server; ask @dave.", ["names_a_person"]),
        ("It is a database I can use without running a server.", ["quotes_the_post"]),
        ("No server: install @acme/client.", []),
    ],
)
def test_a_correction_must_suit_every_reply(active, correction, codes):
    correct(active, correction)
    assert [each["reason_codes"] for each in canonical(active, "collect")] == [codes]


def test_a_candidate_goes_with_its_post(active):
    correct(active, "No server, even for zqsecret.", f"{QUESTION} zqsecret")
    canonical(active, "collect")
    active.run("forget", "--author", "carol")
    assert [each["status"] for each in canonical(active, "list", "--all")] == ["erased"]
    assert b"zqsecret" not in stored_bytes(active)


def test_a_file_that_changed_meanwhile_is_left_with_no_verdict(active, monkeypatch):
    by_hand = "project: acme\nkeywords: [acme, mine]\n"

    def edit_late(*arguments, edit=_promotion.edit_dossier, **options):
        active.write("dossiers/acme.yaml", by_hand)
        edit(*arguments, **options)

    canonical(active, "propose", "acme", MIT)
    monkeypatch.setattr(_promotion, "edit_dossier", edit_late)
    assert "changed meanwhile" in active.run("canonical", "approve", 1, status=1).stderr
    assert (active.root / "dossiers/acme.yaml").read_text() == by_hand
    assert [each["status"] for each in canonical(active, "list")] == ["waiting"]


@pytest.mark.parametrize(("verdict", "facts"), [("approve", 2), ("reject", 1)])
def test_a_stop_between_the_file_and_the_commit_is_made_good(active, monkeypatch, verdict, facts):
    def edit_and_stop(*arguments, edit=_promotion.edit_dossier, **options):
        edit(*arguments, **options)
        raise SystemExit

    canonical(active, "propose", "acme", MIT)
    with monkeypatch.context() as patch, suppress(SystemExit):
        patch.setattr(_promotion, "edit_dossier", edit_and_stop)
        _promotion.Promotion(active.open()).approve(1, "bob")
    assert [each["status"] for each in canonical(active, "list")] == ["waiting"]
    canonical(active, verdict, 1)
    assert (len(dossier(active).facts), canonical(active, "list")) == (facts, [])


def test_fifty_cases_earn_hotl_and_one_false_fact_ends_it(active):
    def failed():
        return [each.name for each in report(active.open()).criteria if not each.passed]

    canonical(active, "propose", "acme", "It is passed over.")
    judge(active, 49)
    assert failed() == [
        "declared_cases_judged", "no_candidate_passed_over", "accept_rate_lower_bound",
    ]  # fmt: skip
    canonical(active, "reject", 1)
    active.run("canonical", "report", "--decision", path := active.root / "decision.json")
    assert len(json.loads(path.read_text())["included_evidence"]) == 50
    [motion] = active.rows("paa", "propose", TASK, "--to", "hotl", "--evidence", path)
    active.run("paa", "approve", motion["motion_id"], "--reason", "Earned.", "--actor", "bob")

    active.clock.advance(days=1)
    assert canonical(active, "propose", "acme", "It is passed over.")[0]["status"] == "waiting"
    [added] = canonical(active, "propose", "acme", MIT)
    assert (added["status"], dossier(active).fact("licence").text) == ("added", MIT)
    canonical(active, "reject", added["id"])
    assert (dossier(active).fact("licence"), dossier(active).version) == (None, "52")
    assert position(active.open(), TASK).current == "hitl"
    assert "0 candidates since the demotion" in report(active.open()).missing[0]
    assert canonical(active, "propose", "acme", "It is new.")[0]["status"] == "waiting"

    active.run("paa", "export", "--output", exported := active.root / "all.jsonl")
    [checked] = active.rows("paa", "validate", exported)
    assert checked["checked"] == {"evidence": 53 + 51, "decision": 2, "history": 1}


@pytest.mark.slow
def test_only_the_last_fifty_count_and_they_must_clear_the_bar(active):
    judge(active, 3, verdict="reject")
    judge(active, 47, start=3)
    [missing] = report(active.open()).missing
    assert missing.startswith("47 of 50 candidates accepted")
    assert missing.endswith(" 1 more accepted in a row would clear it.")
    path = active.root / "decision.json"
    active.run("canonical", "report", "--decision", path, status=1)
    path.write_text(path.read_text().replace("ineligible", "eligible"))
    forged = active.run("paa", "propose", TASK, "--to", "hotl", "--evidence", path, status=1)
    assert "47 of 50" in forged.stderr
    judge(active, 1, start=50)
    assert report(active.open()).eligible
