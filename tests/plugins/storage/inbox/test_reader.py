"""Every way of reading posts goes through one layer, and so they agree."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scout_core import Search
from scout_grading.api import Submission, state_manager
from scout_inbox.api import inbox
from tests.plugins.surfaces.notify.support import Receiver
from tests.stores import stored_bytes

QUESTION = "Does acme need a server?"
FACT = {"id": "no-server", "text": "Acme needs no server.", "questions": [QUESTION]}
FAIL = {
    "relevance_judgment": "correct",
    "action_judgment": "fail",
    "dimensions": ["tone"],
    "failure_note": "Too stiff.",
}
CORRECTION = "Good news: no server."
NAMES = ["plain", "liked", "wrong", "done", "muted", "failed", "corrected", "missed", "dropped"]


def listed(scout, *options):
    return {row["post_id"] for row in scout.rows("list", *options)}


@pytest.fixture
def reviewed(scout):
    """Each post is named after what an operator did with it. Returns their evaluations' ids."""
    scout.dossier(facts=[FACT])
    texts = {name: f"{QUESTION} ({name})" for name in NAMES} | {"missed": "A", "dropped": "B"}
    scout.scan(*({"id": name, "author": name, "text": text} for name, text in texts.items()))
    ids = {row["post_id"]: row["id"] for row in scout.rows("list", "--all")}
    review(scout, ids)
    return ids


def review(scout, ids):
    grades = [
        {"evaluation_id": ids["liked"], "relevant": True},
        {"evaluation_id": ids["missed"], "relevant": True},
        {"evaluation_id": ids["wrong"], "relevant": False},
        {"evaluation_id": ids["failed"], **FAIL},
        {"evaluation_id": ids["corrected"], **FAIL, "edited_text": CORRECTION},
    ]
    scout.dossier(facts=[FACT], mute=["muted"])
    scout.run("done", ids["done"])
    scout.run("grade", "import", scout.write("grades.jsonl", "\n".join(map(json.dumps, grades))))


VIEWS = {
    "relevant": "plain liked wrong done muted failed corrected",
    "open": "plain liked failed corrected",
    "review": "plain",
    "answer": "liked failed corrected missed",
    "misses": "dropped",
    "done": "done",
    "all": " ".join(NAMES),
}


def test_list_export_and_pages_show_the_same_views(scout, reviewed):
    reader = inbox(scout.open())
    for view, names in VIEWS.items():
        rows = scout.rows("list", "--view", view)
        assert (view, {row["post_id"] for row in rows}) == (view, set(names.split()))
        exported = scout.run("export", "--format", "jsonl", "--view", view).stdout
        assert list(map(json.loads, exported.splitlines())) == rows
        assert list(map(dict, reader.page(Search(view=view), 25).rows)) == rows
        assert reader.count(Search(view=view)) == len(rows)
        for limit in (0, 2, 8, 100):
            assert reader.count(Search(view=view), limit) == min(limit, len(rows))
    everything = reader.find(Search(view="all"))
    assert {row.post_id for row in everything if row.is_open} == set(VIEWS["open"].split())


@pytest.mark.parametrize("narrowed", [{}, {"platform": "forum"}, {"labels": {"intent": []}}])
def test_the_view_reply_counts_threads_however_long_they_are(scout, narrowed):
    scout.dossier(facts=[FACT])
    long = [{"id": f"long{n}", "thread_id": "long", "text": f"{QUESTION} {n}"} for n in range(9)]
    others = [{"id": "a", "text": QUESTION}, {"id": "b", "text": f"Hello. {QUESTION}"}]
    mention = {"id": "mention", "text": "We moved to acme last year."}
    scout.scan(*({**each, "platform": "forum"} for each in [*long, *others, mention]))
    reader, search = inbox(scout.open()), Search(view="reply", **narrowed)
    counts = [reader.count(search, limit) for limit in (0, 1, 2, 3, 4, None)]
    assert counts == ([0] * 6 if search.labels else [0, 1, 2, 3, 3, 3])
    assert len(list(reader.find(search))) == counts[-1]
    assert listed(scout, "--view", "open", "--search", "moved") == {"mention"}
    assert listed(scout, "--view", "reply", "--search", "moved") == set()


def test_a_row_has_the_last_grade_that_stands_of_any_evaluation(scout, reviewed):
    scout.scan({"id": "corrected", "author": "corrected", "text": f"{QUESTION} Thanks!"})
    writer = state_manager(scout.open())

    def marks():
        [row] = [row for row in scout.rows("list") if row["post_id"] == "corrected"]
        return row["id"], row["graded_relevant"], row["correction"]

    edited = marks()[0]
    assert marks() == (edited, True, None)
    writer.save_all([Submission(edited, relevant=False)], source="cli")
    assert marks() == (edited, False, None)
    writer.undo(edited, source="cli")
    assert marks() == (edited, True, None)
    writer.save_all([Submission(edited, relevant=True)], source="cli")
    writer.save_all([Submission(reviewed["corrected"], relevant=False)], source="cli")
    assert marks() == (edited, False, None)


def test_a_row_says_what_operators_made_of_it(scout, reviewed):
    marks = ("graded_relevant", "draft_failed", "correction", "done", "muted")
    rows = {row["post_id"]: [row[key] for key in marks] for row in scout.rows("list", "--all")}
    assert rows["plain"] == [None, False, None, False, False]
    assert rows["wrong"] == [False, False, None, False, False]
    assert rows["corrected"] == [True, True, CORRECTION, False, False]
    assert (rows["done"][3], rows["muted"][4]) == (True, True)


def test_the_digest_follows_grades_with_no_scan(scout, reviewed):
    kept = (scout.root / "digests/latest.md").read_text()
    for digest in (kept, scout.run("digest").stdout):
        entries = {entry.split()[0]: entry for entry in digest.split("#### ")[1:]}
        assert entries.keys() == {"plain", "liked", "corrected", "failed"}
        assert CORRECTION in entries["corrected"]
        drafted = {name for name, entry in entries.items() if FACT["text"] in entry}
        assert drafted == {"plain", "liked"}


def test_a_waiting_alert_follows_grades(scout, monkeypatch):
    with Receiver(monkeypatch) as receiver:
        scout.dossier(facts=[FACT])
        scout.configure(notifiers=[{"plugin": "webhook", "daily_at": "8:00"}])
        scout.scan("Nothing yet.")
        texts = {name: f"{QUESTION} ({name})" for name in NAMES} | {"missed": "A", "dropped": "B"}
        scout.scan(*({"id": name, "author": name, "text": text} for name, text in texts.items()))
        review(scout, {row["post_id"]: row["id"] for row in scout.rows("list", "--all")})
        scout.clock.advance(days=1)
        scout.run("notify", "send")
    [request] = receiver.requests
    told = {post["post_id"]: post["correction"] for post in request.json["data"]["posts"]}
    assert told == {"plain": None, "liked": None, "failed": None, "corrected": CORRECTION}


def test_done_can_be_undone_and_refuses_an_unknown_id(scout, reviewed):
    assert "no evaluation 999" in scout.run("done", reviewed["plain"], 999, status=1).stderr
    assert listed(scout, "--view", "done") == {"done"}
    scout.run("done", "--undo", reviewed["done"])
    assert listed(scout, "--view", "review") == {"plain", "done"}


def test_teach_is_the_grading_queue_and_takes_filters(scout, reviewed):
    assert listed(scout, "--view", "teach") >= {"plain", "dropped"}
    assert not listed(scout, "--view", "teach") & {"liked", "wrong", "missed"}
    assert listed(scout, "--view", "teach", "--search", "plain") == {"plain"}


def test_without_grading_nothing_is_graded(scout, reviewed):
    scout.without = ["scout-grading", "scout-learning", "scout-paa"]
    assert listed(scout, "--view", "review") == {"plain", "liked", "wrong", "failed", "corrected"}
    assert listed(scout, "--view", "answer") == listed(scout, "--view", "teach") == set()


def test_since_and_platform(scout):
    scout.dossier()
    scout.scan({"id": "old", "text": "acme", "platform": "forum"})
    scout.clock.advance(days=3)
    scout.scan({"id": "new", "text": "acme"})
    assert listed(scout, "--since", "1d") == {"new"}
    assert listed(scout, "--platform", "Forum") == {"old"}
    assert "no post matches" in scout.run("list", "--platform", "x").stdout


def test_a_search_takes_flags_exclusions_and_ids(scout):
    scout.dossier()
    texts = {"make": "acme: the make --jobs option, or -j", "svn": "acme with svn", "c": "acme C++"}
    scout.scan(*({"id": f"{id}-post", "text": text} for id, text in texts.items()))
    first = scout.rows("list", "--search", "svn")[0]["id"]
    scout.scan({"id": "svn-post", "text": "acme with svn, edited"})
    for query, wanted in {
        "make --jobs option": "make",
        "make -j": "make",
        "-svn": "make c",
        "acme -make -svn": "c",
        "opt*": "make",
        "c": "",
        "c-post": "c",
        f"#{first}": "svn",
    }.items():
        found = listed(scout, f"--search={query}")
        assert (query, found) == (query, {f"{id}-post" for id in wanted.split()})


def test_reading_and_the_index_find_the_same_posts(scout, monkeypatch):
    monkeypatch.setattr("scout_inbox._matching._READ_IN_ORDER", 9)
    words = [
        "Größe",
        "grosse",
        "C++",
        "c",
        "数据库",
        "back-up",
        "backups",
        "it's",
        "🦀",
        "a_b",
        "ΟΔΟΣ",
    ]
    scout.dossier()
    scout.scan(*(f"acme {a} {b}" for a in words for b in words[::3]))
    reader = inbox(scout.open())
    term = st.tuples(
        st.sampled_from(["", "", "-", '"', "--"]),
        st.sampled_from([*words, "数据", "back", "acme", "οδος", "b"]) | st.text(max_size=3),
        st.sampled_from(["", "", "*", '"']),
    )

    @settings(max_examples=60)
    @given(st.lists(term.map("".join), min_size=1, max_size=3).map(" ".join))
    def check(query):
        search = Search(text=query)
        assert list(reader.find(search)) == reader.page(search, 100).rows

    check()


def test_searching_leaves_no_word_of_an_erased_post_on_disk(scout):
    scout.dossier()
    scout.scan({"text": "acme zqsentinel", "author": "ada"})
    assert len(scout.rows("list", "--search", "zqsent*")) == 1
    scout.run("forget", "--author", "ada")
    assert scout.rows("list", "--all", "--search", "zqsentinel") == []
    assert b"zqsentinel" not in stored_bytes(scout)
