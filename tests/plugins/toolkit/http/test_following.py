import json
from datetime import timedelta

import pytest

from scout_core import Batch, Fetch, Post, SourceError, SourceSettings, Thread
from scout_http.api import Client, PolledSource, gather, in_conversation, pages_by_time
from tests.loopback import Loopback, Response, no_waiting  # noqa: F401


class Forum(PolledSource):
    """Each thread takes a request for each of its pages, and each page has one post."""

    def connect(self, stop):
        return Client("the forum", self.settings.url, error=SourceError, stop=stop)

    def parts(self, poll):
        return {word: self.search(poll, word) for word in poll.keywords}

    def search(self, poll, word):
        yield Batch((Post(text=poll.client.get(word).data["text"]),))

    def follows(self, thread):
        return thread.platform == "forum"

    def thread_reader(self, poll, threads):
        def read(thread):
            pages = ([poll.client.get(thread.id).data] for _ in thread.post_ids or [1])
            yield Batch(tuple(Post(**item) for item in gather(pages)[0]))

        return read


@pytest.fixture
def server():
    with Loopback(lambda request: {"text": request.path[1:]}) as server:
        yield server


@pytest.fixture
def poll(scout, server):
    """Polls an hour after the last time, and returns the texts that were delivered."""
    cursor = [None]

    def poll(*threads, **settings):
        scout.clock.advance(hours=1)
        server.requests.clear()
        workspace = scout.open()
        source = Forum(workspace, SourceSettings(plugin="forum", url=server.url, **settings))
        dossiers = list(workspace.dossiers().values())
        request = Fetch(
            dossiers=dossiers, since=scout.clock.now, cursor=cursor[0], threads=lambda: threads
        )
        texts = []
        for batch in source.fetch(request):
            texts += [post.text for post in batch.posts]
            cursor[0] = batch.cursor
        poll.cursor = cursor[0]
        return texts

    return poll


@pytest.fixture
def thread(scout):
    def thread(id, days=1, platform="forum", **fields):
        active_at = scout.clock.now - timedelta(days=days)
        return Thread(platform=platform, id=id, active_at=active_at, **fields)

    return thread


def test_only_its_own_recent_threads_are_followed(poll, thread):
    threads = [thread("new", 13), thread("old", 14), thread("other", platform="elsewhere")]
    assert poll(*threads) == ["new"]
    assert poll(*threads, follow_days=30) == ["old"]


def test_threads_take_turns_within_the_requests_and_the_teams_come_first(poll, thread, server):
    threads = [*(thread(f"t{n}") for n in range(6)), thread("team", 2, team_post_ids=("1",))]
    asked = []
    for _ in range(12):
        poll(*threads, follow_requests=2)
        asked += [request.path[1:] for request in server.requests]
        assert len(server.requests) == 2
    assert asked[0] == max(asked, key=asked.count) == "team"
    assert set(asked) == {each.id for each in threads}


def test_a_thread_comes_again_only_if_it_or_the_teams_part_has_changed(poll, thread, server):
    assert poll(thread("t")) == ["t"]
    assert poll(thread("t")) == []
    assert poll(thread("t", team_post_ids=("1",))) == ["t"]
    server.script.append(Response({"text": "edited"}))
    assert poll(thread("t", team_post_ids=("1",))) == ["edited"]
    poll()
    assert json.loads(poll.cursor)["marks"] == {}


def test_a_vast_thread_starves_no_other(poll, thread):
    threads = [thread("vast", 0, post_ids=("1",) * 5000), thread("small")]
    assert poll(*threads, follow_requests=3) == ["vast"] * 3
    assert "small" in poll(*threads, follow_requests=3)


def test_a_broken_thread_is_passed_but_a_throttle_ends_the_poll(poll, thread, server):
    server.script.append(Response("", 400))
    assert poll(thread("broken", 0), thread("sound")) == ["sound"]
    server.script.append(Response("", 429, {"Retry-After": "600"}))
    with pytest.raises(SourceError, match=r"followed threads: .* 600 s"):
        poll(thread("broken", 0), thread("sound"))
    assert len(server.requests) == 1


def test_after_a_throttle_the_next_part_goes_first(scout, poll, server):
    scout.dossier(keywords=["busy", "quiet"])
    throttle = Response("", 429, {"Retry-After": "600"})
    server.respond = lambda request: throttle if request.path == "/busy" else {"text": "a"}
    for asked in (["/busy"], ["/quiet", "/busy"]):
        with pytest.raises(SourceError):
            poll()
        assert [request.path for request in server.requests] == asked


def test_who_answers_whom_in_a_flat_thread():
    authors = ["ada", "bob", "team", "cy", "ada", "team", "ada"]
    opener, *replies = [Post(id=str(n), author=a, text=f"text {n}") for n, a in enumerate(authors)]
    replies.append(Post(id="7", author="cy", text="aside", parent_id="1"))
    placed = in_conversation(opener, replies, lambda post: post.author == "team")
    assert [post.parent_id for post in placed] == ["0", "0", "2", "2", "4", "5", "1"]
    assert (placed[2].parent_text, placed[2].parent_author_id) == ("text 2", "team")


@pytest.mark.parametrize("per_second", [1, 3, 10, 25])
def test_paging_by_time_meets_each_item_once(per_second):
    items = [(number // per_second, number) for number in reversed(range(100))]

    def ask(ceiling, page):
        assert page <= 4
        hits = [item for item in items if ceiling is None or item[0] <= ceiling]
        return hits[page * 10 - 10 : page * 10], len(hits) > page * 10

    assert [item for page in pages_by_time(ask, tuple, None) for item in page] == items


def test_a_thread_is_no_part_of_a_posts_hash():
    assert Post(text="a", thread_id="t").id == Post(text="a").id == "db2c8972d142a0cd3bd5ac0a"
