"""`grade import`, and through it the contract."""

import json

import pytest
from jsonschema import Draft202012Validator

from scout_grading.api import causal_form, grade_schema
from tests.plugins.feedback.grading.world import ACCEPT, FAIL, GUARDED, give, populate, post, tone
from tests.stores import dump

FACTUAL = FAIL | {"dimensions": ["factual_support"], "factual_offending_claim": "It is fast."}
CONTRADICTED = FACTUAL | {"factual_disposition": "contradicted"}
IMPLIED = FAIL | {"dimensions": ["unsupported_implication"], "implication_implied_claim": "Free."}
POSTURE = FAIL | {"dimensions": ["posture"]}

VALID = [
    ACCEPT,
    tone(),
    tone() | {"relevance_judgment": "false_positive"},
    {"relevance_judgment": "false_positive", "action_judgment": None},
    FAIL | {"dimensions": ["wording", "tone"], "edited_text": "Acme needs no server."},
    FAIL | {"dimensions": ["contextual_understanding"], "context_missing_input": "The parent."},
    FACTUAL | {"factual_disposition": "unsupported"},
    CONTRADICTED | {"factual_contradicting_evidence": "The benchmark."},
    IMPLIED | {"implication_missing_support": "A price."},
    POSTURE | {"posture_should_have_been": "abstain"},
]
INVALID = [
    (ACCEPT | {"relevance_judgment": "false_positive"}, "accept needs the relevance_judgment"),
    (ACCEPT | {"failure_note": "Fine."}, "only fail can have"),
    (ACCEPT | {"context_missing_input": "x"}, "context_missing_input go together"),
    (ACCEPT | {"action_judgment": "maybe"}, "expected one of accept, fail, not 'maybe'"),
    (ACCEPT | {"failure_notes": "x"}, "unknown field; the nearest is 'failure_note'"),
    (FAIL | {"failure_note": "Bad."}, "fail needs dimensions"),
    (FAIL | {"dimensions": ["tone"]}, "fail needs a cause"),
    (tone() | {"dimensions": ["tone", "tone"]}, "none given twice"),
    (tone() | {"dimensions": []}, "at least one"),
    (tone() | {"dimensions": ["vibe"]}, "not 'vibe'"),
    (tone(7), "failure_note: expected text"),
    (FACTUAL, "factual_disposition go together"),
    (CONTRADICTED, "factual_contradicting_evidence go together"),
    (IMPLIED, "implication_missing_support go together"),
    (POSTURE, "posture_should_have_been go together"),
    (POSTURE | {"posture_should_have_been": "answer"}, "must differ"),
]


def test_the_schema_alone_tells_valid_from_invalid():
    Draft202012Validator.check_schema(grade_schema())
    validator = Draft202012Validator(grade_schema())
    for grade in [*VALID, tone(" "), *(grade for grade, _ in INVALID)]:
        envelope = {"grade": grade, "evaluation_posture": "answer"}
        assert validator.is_valid(envelope) == (grade in VALID), grade


def test_the_form_asks_for_exactly_what_the_schema_requires():
    validator = Draft202012Validator(grade_schema())
    for dimension in causal_form():
        details = {each.name: (each.choices or ["Words."])[-1] for each in dimension.details}
        grade = tone() | {"dimensions": [dimension.name]} | details
        assert validator.is_valid({"grade": grade, "evaluation_posture": None})
        for name in details:
            assert not validator.is_valid(
                {"grade": grade | {name: None}, "evaluation_posture": None}
            )


def test_every_valid_grade_is_stored_as_given(scout):
    id = populate(scout)["drafted"]
    for grade in reversed(VALID):
        give(scout, {"evaluation_id": id, **grade})
    give(scout, {"evaluation_id": id, "grade": tone("Nested."), "evaluation_posture": "answer"})
    stored = scout.rows("grade", "history", id)
    # Relevance alone adds nothing to a grade that agrees with it, and here it follows none.
    for grade, revision in zip([*reversed(VALID), tone("Nested.")], stored, strict=True):
        assert grade.items() <= revision.items()


def test_every_bad_row_is_named_and_nothing_is_written(scout):
    ids = populate(scout)
    bad = [({"post_id": "drafted", **grade}, message) for grade, message in INVALID]
    more = [
        ({"post_id": "dropped", **tone(), "edited_text": "Hi."}, "no draft to correct"),
        ({"post_id": "dropped", "relevance_judgment": "false_positive"}, "is a false_negative"),
        ({"post_id": "dropped", "relevant": True, **ACCEPT}, "says otherwise"),
        ({"post_id": "drafted", **tone("x" * 100_001)}, "longer than 100,000"),
        ({"post_id": "abstained", "relevant": False}, "line 1 gives the same post another"),
        ({"post_id": "unknown", "relevant": True}, "no post 'unknown' has been judged"),
        ({"post_id": "dropped", "relevant": "perhaps"}, "true or false"),
        ({"post_id": "dropped"}, "give `relevant`"),
        ({"relevant": True}, "give an evaluation_id or a post_id"),
        ({"evaluation_id": 99, "relevant": True}, "no such evaluation"),
        ({"evaluation_id": 10**30, "relevant": True}, "is not an id"),
        ({"evaluation_id": ids["dropped"], "post_id": "drafted", **ACCEPT}, "is not of the post"),
    ]
    before = dump(scout)
    for some in (bad, more):
        rows = [{"post_id": "abstained", "relevant": True}, *(row for row, _ in some)]
        *lines, last = give(scout, *rows, status=1).stderr.splitlines()
        for number, (line, (_, message)) in enumerate(zip(lines, some, strict=True), 2):
            assert f"grades.jsonl, line {number}: " in line
            assert message in line
        assert last.endswith("Nothing was imported.")
    assert dump(scout) == before


def test_a_spreadsheet_is_read_and_a_second_import_adds_nothing(scout):
    populate(scout)
    sheet = (
        "\ufeffPost ID;Relevant;Action judgment;Dimensions;Failure note\r\n"
        "dropped;WAHR;;;\r\n"
        'drafted;yes;Fail;"Tone; wording";Zu förmlich\r\n'
    )
    file = scout.write("grades.csv", sheet)
    assert scout.rows("grade", "import", file) == [{"read": 2, "imported": 2, "unchanged": 0}]
    failed, missed = listed = scout.rows("grade", "list")
    assert (missed["relevance_judgment"], missed["action_judgment"]) == ("false_negative", None)
    assert (failed["dimensions"], failed["failure_note"]) == (["tone", "wording"], "Zu förmlich")
    again = "\n".join(map(json.dumps, listed))
    assert "2 were known" in scout.run("grade", "import", "-", input=again).stdout


def test_terms_are_read_as_people_type_them(scout):
    populate(scout)
    typed = {
        "relevance_judgment": "False positive",
        "action_judgment": "Fail.",
        "dimensions": "Tone, Contextual understanding",
    }
    give(scout, {"post_id": "drafted", **typed, "context_missing_input": "A joke."})
    [grade] = scout.rows("grade", "list")
    meant = ["false_positive", "fail", ["tone", "contextual_understanding"]]
    assert [grade[name] for name in typed] == meant


def test_an_empty_file_is_remarked_on(scout):
    assert "holds no grades" in give(scout).stderr


def test_an_edited_export_is_imported(scout):
    populate(scout)
    scout.without = []
    sheet = scout.run("export", "--format", "csv").stdout.replace("true,abstained", "no,abstained")
    scout.run("grade", "import", "-", input=sheet)
    judgments = [each["relevance_judgment"] for each in scout.rows("grade", "list")]
    assert sorted(judgments) == ["correct", "false_positive"]


def test_an_ambiguous_post_id_is_not_guessed(scout):
    scout.dossier("other")
    populate(scout, post("dropped", "Elsewhere.", platform="chat"))
    row = {"post_id": "dropped", "relevant": True}
    assert "acme and other; give --project" in give(scout, row, status=1).stderr
    assert "on chat for acme, " in give(scout, row | {"project": "ACME"}, status=1).stderr
    other = ["--project", "other"]
    assert "add a `platform` column" in give(scout, row, status=1, options=other).stderr
    give(scout, row | {"platform": "chat"}, options=other)
    assert [each["project"] for each in scout.rows("grade", "list")] == ["other"]


@pytest.mark.parametrize("opted_in", [[], ["Guarded"]])
def test_grading_a_restricted_platform_names_the_setting(scout, opted_in):
    scout.plugins.append(GUARDED)
    scout.configure(grading={"learn_from": opted_in})
    ids = populate(scout, post("private", "Hello.", platform="guarded"))
    notice = "its policy forbids training. To opt in, set `grading.learn_from: [guarded]`"
    for told in (
        give(scout, {"post_id": "private", "relevant": True}).stderr,
        scout.run("grade", ids["private"], input="n").stderr,
        scout.run("why", ids["private"]).stdout,
    ):
        assert (notice in told) == (not opted_in)
    assert "learn" not in give(scout, {"post_id": "dropped", "relevant": True}).stderr
