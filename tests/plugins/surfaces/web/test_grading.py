import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from scout_core import Deletion
from tests.plugins.surfaces.web.helpers import FACT, Site, post
from tests.stores import dump, stored_bytes

CORRECTION = {"action_judgment": "fail", "dimensions": ["wording"]}


def revisions(site, id):
    rows = site.get(f"/api/evaluations/{id}/grades").json["items"]
    return [(row["revision"], row["action"], row["relevant"]) for row in rows]


def test_a_grade_is_the_one_that_the_command_line_sees(scout, site, ids):
    site.act(ids["first"], "grade", relevant=False)
    [grade] = scout.rows("grade", "list")
    assert (grade["source"], grade["grader"]) == ("web", "olive")
    assert grade["relevance_judgment"] == "false_positive"


def test_undo_is_a_new_revision(site, ids):
    site.act(id := ids["first"], "grade", relevant=True)
    site.act(id, "grade", relevant=False, expected_revision=1)
    site.act(id, "undo", 409, expected_revision=1)
    assert site.act(id, "undo", expected_revision=2)["grade"]["relevant"]
    assert revisions(site, id) == [(1, "grade", True), (2, "grade", False), (3, "undo", True)]


def test_of_graders_who_race_one_wins_and_the_others_are_told(scout, site, ids):
    def grade(relevant):
        path, client = (
            f"/api/evaluations/{ids['first']}/grade",
            site.client.application.test_client(),
        )
        return client.post(path, json={"relevant": relevant}, headers=site.headers)

    with ThreadPoolExecutor(4) as pool:
        answers = sorted(pool.map(grade, [True, False] * 2), key=lambda each: each.status_code)
    assert [each.status_code for each in answers] == [200, 409, 409, 409]
    won = answers[0].json["grade"]
    assert answers[1].json["current"] == won
    site.act(ids["first"], "grade", relevant=not won["relevant"], expected_revision=1)
    assert {relevant for *_, relevant in revisions(site, ids["first"])} == {True, False}


@pytest.mark.slow
def test_grading_works_while_a_scan_is_writing(scout, site, ids):
    rows = (json.dumps(post(str(number), f"acme {number}")) for number in range(3000))
    file = scout.write("many.jsonl", "\n".join(rows))
    command = [sys.executable, "-m", "scout_core", "-C", scout.root, "scan", "--from", file]
    revision, seen = 0, set()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as scan:
        while scan.poll() is None:
            if waiting := len(site.workspace.store.waiting(["acme"], 3)):
                given = {"relevant": revision % 2 == 0, "expected_revision": revision}
                revision = site.act(ids["first"], "grade", **given)["revision"]
                seen.add(waiting)
    assert scan.returncode == 0
    assert len(seen) > 1, "the scan made no progress between grades"
    assert len(revisions(site, ids["first"])) == revision


def test_the_gates_judge_a_reply_and_save_nothing(scout, site, ids):
    before = dump(scout)
    fine = site.act(ids["first"], "check", text=FACT)
    assert (fine["passed"], fine["length"], fine["limit"]) == (True, len(FACT), 300)
    claim = site.act(ids["first"], "check", text=f"{FACT} It is the fastest.")
    assert not claim["passed"]
    assert "fastest" in str(claim["violations"])
    assert dump(scout) == before


def test_a_correction_takes_the_drafts_place_and_goes_with_the_post(scout, site, ids):
    grade = CORRECTION | {"edited_text": "Try a numbat."}
    site.act(ids["first"], "grade", relevant=True, grade=grade)
    site.act(ids["first"], "done")
    assert "Your correction Try a numbat." in site.read(f"/cards/{ids['first']}")
    site.workspace.erase(Deletion(platform="bluesky", post_id="first"))
    assert "This post was erased" in site.read(f"/why/{ids['first']}")
    assert site.listed(view="done") == []
    assert b"numbat" not in stored_bytes(scout)
    site.act(ids["first"], "mute", 422)


BAD_GRADES = [
    ("{", 400, "not a JSON object"),
    ("[]", 400, "not a JSON object"),
    ("[" * 100_000, 400, "not a JSON object"),
    (" " * 2_000_001, 413, "limit"),
    ("{}", 422, "relevan"),
    ('{"relevent": true}', 422, "relevant"),
    ('{"relevant": "perhaps"}', 422, "relevant"),
    ('{"relevant": true, "grade": {"action_judgment": "fail"}}', 422, "dimension"),
    ('{"relevant": true, "grade": {"dimensions": {"a": []}}}', 422, "dimensions"),
]


def test_a_bad_grade_is_explained_and_not_saved(site, ids):
    path = f"/api/evaluations/{ids['first']}/grade"
    for body, status, told in BAD_GRADES:
        assert told in site.post(path, status, data=body).json["error"]
        assert revisions(site, ids["first"]) == []


def test_an_unknown_evaluation_is_not_found(scout):
    site = Site(scout)
    for id in [999, 2**63, "x"]:
        for action, body in {"grade": {"relevant": True}, "undo": {"expected_revision": 1}}.items():
            site.act(id, action, 404, **body)
        assert "Not found" in site.read(f"/why/{id}", 404)
