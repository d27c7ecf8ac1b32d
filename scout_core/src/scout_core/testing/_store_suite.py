"""What every store must do."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from typing import Any

import pytest
from attrs import evolve

from .._components import Identity, Profile
from .._records.dossier import Dossier, Hits, Keyword
from .._records.drafts import Draft, Segment
from .._records.evaluations import Assessment, Status
from .._records.posts import Deletion, Post
from .._records.verdicts import Case, Verdict
from .._store import Arrival, Candidate, Query, SourceState, Store
from ._sandbox import Sandbox

NOW = datetime(2026, 3, 1, 12, tzinfo=UTC)
DOSSIERS = {name: Dossier(project=name, keywords=(Keyword(name),)) for name in ("acme", "beta")}
PROFILE = Profile(
    property="relevance",
    target="input",
    technique="rule",
    evaluation_basis="invariant:none",
    epistemic_status="proxy",
    version="1",
    authority="blocking",
)
VERDICT = Verdict(
    "relevance",
    Identity("evaluator", "test", "1", PROFILE),
    "relevant",
    0.1234567890123,
    ("code",),
    reason="It says secret.",
    details={"words": ["secret"]},
    pins={"model": "abc"},
)
EVERYTHING = Query(relevant_only=False)


class StoreSuite:
    """Give your subclass a `url` fixture, which names a new and empty database."""

    @pytest.fixture
    def url(self) -> str:
        raise NotImplementedError

    @pytest.fixture
    def store(self, scout: Sandbox, url: str) -> Store:
        scout.configure(store=url)
        return scout.open().store

    def test_an_evaluation_reads_back_whole(self, scout: Sandbox, store: Store) -> None:
        post = Post(
            text="'; DROP TABLE posts; -- %s ? 数据库 \N{CRAB}",
            platform="web",
            id="9007199254740993",
            author="Ada",
            author_id="7",
            created_at=NOW - timedelta(microseconds=1),
            url="https://example.org/1",
            links=("https://example.org/2",),
            parent_text="parent",
            parent_id="1",
            parent_author_id="8",
        )
        draft = Draft("answer", (Segment("declarative", "Yes.", "fact"),), claims=("Yes.",))
        _add(store, post)
        ids = _judge(store, score=0.1234567890123, draft=draft)
        [read] = scout.open().store.evaluations([*ids, 10**12])
        assert (read.post, read.dossier, read.draft) == (post, DOSSIERS["acme"], draft)
        assert (read.verdicts, read.keywords, read.evaluated_at) == ((VERDICT,), ("acme",), NOW)
        assert (read.status, read.score) == (Status.SURFACED, 0.1234567890123)

    def test_a_post_is_stored_once_for_each_platform(self, store: Store) -> None:
        post = Post(text="a", id="1")
        assert _add(store, post, post, evolve(post, platform="other")) == 2
        _judge(store)
        assert _add(store, post) == 0
        assert _waiting(store) == []

    def test_a_known_post_waits_for_a_project_that_is_new_to_it(self, store: Store) -> None:
        _add(store, Post(text="a"))
        _judge(store)
        assert _add(store, Post(text="a"), projects=["acme", "beta"]) == 0
        assert [each.project for each in _waiting(store)] == ["beta"]

    def test_changed_text_is_a_revision_and_a_replay_is_not(self, store: Store) -> None:
        before, after = Post(text="before", id="1"), Post(text="after", id="1")
        _add(store, before)
        [first] = _judge(store)
        assert _add(store, after) == 1
        _judge(store)
        assert _add(store, before, after) == 0
        assert [(e.post.text, e.edited) for e in store.latest(EVERYTHING)] == [("after", True)]
        assert store.evaluations([first])[0].post.text == "before"

    def test_a_candidate_is_changed_by_an_edit_a_verdict_or_erasure(self, store: Store) -> None:
        _add(store, *(Post(text="a", id=id) for id in "1234"))
        read = _waiting(store)
        _add(store, Post(text="b", id="1"))
        _judge(store, read[1:2])
        store.erase([Deletion("file", "3")])
        assert store.unchanged(read) == {read[3].id}

    def test_a_failure_waits_until_its_attempts_are_spent(self, store: Store) -> None:
        _add(store, Post(text="a"))
        for _ in range(3):
            assert _judge(store, status=Status.FAILED)
        assert _waiting(store) == []
        assert store.count(Query(statuses=[Status.NOT_RELEVANT], relevant_only=False)) == 0

    def test_queries_select_among_the_latest_best_first(self, store: Store) -> None:
        _add(store, *(Post(text=text) for text in "abcd"))
        a, b, c, d = _waiting(store)
        _judge(store, [a, c], score=0.6)
        _judge(store, [d], score=0.1, status=Status.NOT_RELEVANT)
        _judge(store, [b], score=0.9, status=Status.ABSTAINED, now=NOW + timedelta(days=1))

        def texts(**keys: Any) -> str:
            return "".join(each.post.text for each in store.latest(Query(**keys)))

        assert texts() == "bac"
        assert texts(relevant_only=False) == "bacd"
        assert (texts(limit=2), store.count(Query(limit=2))) == ("ba", 3)
        assert texts(statuses=[Status.SURFACED]) == "ac"
        assert texts(since=NOW + timedelta(days=1)) == "b"
        assert texts(until=NOW + timedelta(days=1)) == "ac"
        assert texts(project="beta") == ""
        store.refresh_scores({c.id: 1.0})
        assert texts() == "cba"

    def test_a_long_listing_has_each_evaluation_once(self, store: Store) -> None:
        _add(store, *(Post(text=str(number)) for number in range(600)))
        ids = _judge(store)
        assert [each.id for each in store.latest(EVERYTHING)] == list(ids)

    def test_latest_is_the_order_of_insertion_and_not_the_clock(self, store: Store) -> None:
        _add(store, Post(text="a"))
        [candidate] = _waiting(store)
        _judge(store)
        again = store.candidates([candidate.id])
        _judge(store, again, status=Status.ABSTAINED, now=NOW - timedelta(days=9))
        assert [each.status for each in store.latest(EVERYTHING)] == [Status.ABSTAINED]

    def test_a_project_without_a_dossier_is_archived(self, store: Store) -> None:
        _add(store, Post(text="a"), projects=["acme", "beta"])
        _judge(store)
        store.begin_scan([DOSSIERS["beta"]], "scan", NOW)
        assert [each.project for each in store.latest(EVERYTHING)] == ["beta"]
        assert store.count(Query(project="acme")) == 1

    def test_an_author_is_counted_but_a_post_not_against_itself(self, store: Store) -> None:
        first, second = Post(text="a", author="ada"), Post(text="b", author="ada")
        _add(store, first)
        _judge(store)
        earlier = NOW - timedelta(days=1)
        assert store.surfaced_by_author(second, "beta", earlier) == 1
        assert store.surfaced_by_author(second, "acme", NOW) == 0
        assert store.surfaced_by_author(evolve(second, platform="other"), "acme", earlier) == 0
        assert store.surfaced_by_author(first, "acme", earlier) == 0

    def test_an_answer_may_come_before_its_post(self, store: Store) -> None:
        for _ in range(2):
            store.mark_answered("acme", "file", "1")
        _add(store, Post(text="a", id="1"), projects=["acme", "beta"])
        _judge(store)
        answered = {each.project: each.answered for each in store.latest(EVERYTHING)}
        assert answered == {"acme": True, "beta": False}

    @pytest.mark.parametrize(
        "deletion", [Deletion("file", "secret1"), Deletion(None, author="secret")]
    )
    def test_erasure_takes_a_post_and_its_echoes(self, store: Store, deletion: Deletion) -> None:
        post = Post(text="secret", id="secret1", author="secret", url="https://example.org/secret")
        reply = Post(text="b", parent_id=post.id, parent_text=post.text, parent_author_id="secret")
        _add(store, post, reply)
        ids = _judge(store)
        assert store.erase([deletion]).evaluation_ids == tuple(ids)
        assert [each.erased for each in store.evaluations(ids)] == [True, False]
        assert "secret" not in repr(store.evaluations(ids))
        assert _add(store, post) == 0
        assert [each.post.text for each in store.latest(EVERYTHING)] == ["b"]
        _add(store, evolve(reply, id="later"))
        assert "secret" not in repr(_waiting(store))

    def test_a_source_keeps_its_state(self, store: Store) -> None:
        assert store.source_state("feed") == SourceState("feed")
        state = SourceState("feed", "7", frozenset("ab"), NOW, NOW, 1.5, "no", NOW, ((NOW, "gap"),))
        store.save_source_state(SourceState("feed", "6"))
        store.save_source_state(state)
        assert store.source_state("feed") == state

    def test_a_transaction_commits_all_or_nothing_and_nests(self, store: Store) -> None:
        def fail_after_adding(text: str) -> None:
            with store.transaction():
                _add(store, Post(text=text))
                raise InterruptedError

        with pytest.raises(InterruptedError):
            fail_after_adding("outer")
        with store.transaction():
            _add(store, Post(text="kept"))
            with pytest.raises(InterruptedError):
                fail_after_adding("inner")
        assert [each.post.text for each in _waiting(store)] == ["kept"]

    def test_transactions_exclude_each_other(self, scout: Sandbox, store: Store) -> None:
        def count_up(through: Store) -> None:
            for _ in range(20):
                with through.transaction():
                    cursor = int(through.source_state("count").cursor or 0)
                    through.save_source_state(SourceState("count", str(cursor + 1)))

        with ThreadPoolExecutor() as pool:
            list(pool.map(count_up, [store, store, scout.open().store]))
        assert store.source_state("count").cursor == "60"


def _add(store: Store, *posts: Post, projects: Sequence[str] = ("acme",)) -> int:
    return store.add_posts([Arrival(post, projects, "test") for post in posts], NOW)


def _waiting(store: Store) -> list[Candidate]:
    return store.candidates(store.waiting(DOSSIERS, max_attempts=3))


def _judge(
    store: Store, candidates: Sequence[Candidate] = (), now: datetime = NOW, **outcome: Any
) -> list[int]:
    """Record the same outcome for these candidates, or else for all that wait."""
    scan_id = store.begin_scan(list(DOSSIERS.values()), "scan", now)
    outcomes = []
    for each in candidates or _waiting(store):
        case = Case(each.post, DOSSIERS[each.project], Hits(("acme",)))
        outcomes.append((each, Assessment(case, verdicts=(VERDICT,), **outcome)))
    return store.record(scan_id, outcomes, now)
