"""Labels: from annotators, judges and operators, to the drafter and the row."""

from datetime import timedelta

import pytest

from scout_core import Component, Deletion, Judgment, Post, Proposal, kinds
from scout_core.testing import FakeSource, Plugin
from scout_store_sql.api import tables
from tests.core.stubs import DRAFT, stubbed
from tests.stores import dump


class Mood(Plugin):
    """A third party's annotator."""

    values = ("calm", "loud")

    def __init__(self):
        super().__init__(Component(kinds.ANNOTATOR, "mood", "1", lambda _: self))
        self.answer = lambda text: "loud" if "!" in text else "calm"
        self.seen = []

    def annotate(self, assessments):
        self.seen += [each.case.post.text for each in assessments]
        return [self.answer(each.case.post.text) for each in assessments]


@pytest.fixture
def mood(scout):
    scout.without.append("scout-intents")
    scout.plugins.append(mood := Mood())
    mood.judge, drafter = stubbed(scout)
    mood.drafted = []
    drafter.answer = lambda case: mood.drafted.append(case.labels) or Proposal(DRAFT)
    return mood


def moods(scout):
    return {row["text"]: row["labels"].get("mood") for row in scout.rows("list", "--all")}


def ids(scout):
    return [row["id"] for row in scout.rows("list", "--all")]


def test_a_label_reaches_the_drafter_the_row_and_why(scout, mood):
    mood.judge.answer = lambda case: Judgment(0.9, "!" in case.post.text)
    scout.scan("hey!", "hm")
    assert mood.drafted == [{"mood": "loud"}]
    assert moods(scout) == {"hey!": "loud", "hm": "calm"}
    [row] = scout.rows("list")
    assert row["intent"] is None
    assert "loud, by annotator mood v1" in scout.run("why", row["id"]).output


def test_a_judges_label_spares_the_annotator_unless_it_is_invalid(scout, mood):
    mood.judge.answer = lambda case: Judgment(1, True, labels={"mood": case.post.text, "n": "1"})
    scout.scan("loud", "purple")
    assert mood.seen == ["purple"]
    assert [row["labels"] for row in scout.rows("list")] == [
        {"mood": "loud", "n": "1"},
        {"mood": "calm", "n": "1"},
    ]


def test_a_faulty_annotator_holds_up_no_post(scout, mood):
    mood.answer = {"a": "calm", "b": ["no text"], "d": None}.__getitem__
    file = scout.write("p.jsonl", "".join(f'{{"text": "{text}"}}\n' for text in "abcd"))
    assert scout.run("scan", "--from", file).stderr.count("did not get the label 'mood'") == 1
    assert moods(scout) == {"a": "calm", "b": None, "c": None, "d": None}


def test_rescore_gives_and_refreshes_labels_with_no_new_evaluation(scout, mood):
    scout.plugins.remove(mood)
    scout.scan("hey!", "hm")
    before = ids(scout)
    scout.plugins.append(mood)
    scout.run("rescore")
    assert moods(scout) == {"hey!": "loud", "hm": "calm"}
    mood.answer = {"hey!": None, "hm": "loud"}.get
    scout.run("rescore")
    assert moods(scout) == {"hey!": None, "hm": "loud"}
    assert ids(scout) == before


def test_a_correction_outranks_the_judge_until_it_is_undone(scout, mood):
    scout.scan("hm")
    [id] = ids(scout)
    assert scout.rows("label", id, "mood", "loud")[0]["labels"] == {"mood": "loud"}
    mood.judge.answer = lambda case: Judgment(0.8, True, labels={"mood": "calm"})
    scout.run("rescore")
    assert (moods(scout), mood.drafted[-1], ids(scout)) == ({"hm": "loud"}, {"mood": "loud"}, [id])
    assert "loud, by an operator" in scout.run("why", id).output
    assert [each.id for each in scout.open().store.corrected("acme", "mood", 5)] == [id]
    scout.run("label", id, "mood", "--undo")
    assert moods(scout) == {"hm": "calm"}
    assert scout.open().store.corrected("acme", "mood", 5) == []


def test_a_bad_correction_says_what_is_wrong(scout, mood):
    scout.scan("hm")
    assert "not one of calm, loud" in scout.run("label", 1, "mood", "sad", status=2).stderr
    assert "installed: mood" in scout.run("label", 1, "mod", "calm", status=2).stderr
    assert "no evaluation 9" in scout.run("label", 9, "mood", "calm", status=1).stderr
    assert "VALUE or --undo" in scout.run("label", 1, "mood", status=2).stderr


def test_labels_keep_their_candidates_relevance_and_score(scout, mood):
    for judgment in [Judgment(0.9, True), Judgment(0.7, True), Judgment(0.2, False)]:
        mood.judge.answer = lambda case, judgment=judgment: judgment
        scout.scan("hm")
        scout.run("rescore")
        [label] = scout.open().store.db.rows(tables.Labels.select())
        assert (label.score, label.relevant) == (judgment.score, judgment.relevant)


def test_erasure_and_retention_take_labels_but_retention_spares_a_correction(scout, mood):
    mood.judge.answer = lambda case: Judgment(0.1, False)
    scout.plugins.append(FakeSource(*(Post(id=text, text=text) for text in "abc")))
    scout.configure(relevance="stub", sources=["fake"])
    scout.scan()
    scout.run("label", ids(scout)[0], "mood", "loud")
    workspace = scout.open()
    workspace.erase(Deletion("file", "b"))
    assert len(dump(scout)["labels"]) == 2
    workspace.store.prune(workspace.now() + timedelta(days=1))
    assert (moods(scout), len(dump(scout)["labels"])) == ({"a": "loud"}, 1)
