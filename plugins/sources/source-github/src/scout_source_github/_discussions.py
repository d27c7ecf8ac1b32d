"""Discussions, which only the GraphQL API has."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from attrs import evolve

from scout_core import Batch, Deletion, Post, Thread, parse_time
from scout_http.api import (
    MALFORMED,
    Listing,
    Poll,
    deletions_in,
    in_conversation,
    read_items,
)

from ._api import Api, iso
from ._items import only, repo_of, text_of
from ._search import is_excluded, is_news, query_for
from ._settings import Settings

_MAX_HITS = 1_000
_FRAGMENTS = """
fragment post on Comment { id body createdAt author { __typename login } }
fragment comment on DiscussionComment { ...post url isMinimized deletedAt }
fragment discussion on Discussion {
  ...post title url number updatedAt repository { nameWithOwner isPrivate }
  comments(last: $size) { nodes { ...comment replies(last: $size) { nodes { ...comment } } } }
}"""
_SEARCH = """query($query: String!, $after: String, $size: Int = 30) {
  search(query: $query, type: DISCUSSION, first: 25, after: $after) {
    discussionCount pageInfo { hasNextPage endCursor } nodes { ...discussion }
  }
}"""
_ONE = """query($owner: String!, $name: String!, $number: Int!, $size: Int = 100) {
  repository(owner: $owner, name: $name) { discussion(number: $number) { ...discussion } }
}"""
_NODES = "query($ids: [ID!]!) { nodes(ids: $ids) { id } }"


class DiscussionSearch(Listing):
    def __init__(self, api: Api, poll: Poll, settings: Settings, keyword: str) -> None:
        self._api, self._poll, self._settings, self._keyword = api, poll, settings, keyword
        self._start = poll.since

    def pages(self, floor: float, ceiling: float | None) -> Iterator[Sequence[Any]]:
        """No order is documented for this search, so a page here is a whole span of time."""
        self._start = min(floor, self._poll.since)
        spans = [(int(floor), ceiling and int(ceiling))]
        while spans:
            start, end = spans.pop()
            span = f"{iso(start)}..{iso(end)}" if end else f">={iso(start)}"
            query = f"{query_for(self._keyword, self._settings)} updated:{span}"
            found = self._ask(query, None)
            middle = (start + int(end or self._poll.now)) // 2
            if found["discussionCount"] > _MAX_HITS and middle > start:
                spans += [(start, middle), (middle + 1, end)]
                continue
            nodes = list(found["nodes"])
            while found["pageInfo"]["hasNextPage"] and found["nodes"] and len(nodes) < _MAX_HITS:
                found = self._ask(query, found["pageInfo"]["endCursor"])
                nodes += found["nodes"]
            yield [node for node in nodes if node]

    def _ask(self, query: str, after: str | None) -> Any:
        return self._api.graphql(_SEARCH + _FRAGMENTS, query=query, after=after)["search"]

    def stamp(self, item: Any) -> tuple[float, object]:
        return parse_time(item["updatedAt"]).timestamp(), item

    def build(self, items: Sequence[Any]) -> Batch:
        batch = _read(self._poll, self._api.host, items)
        news = (post for post in batch.posts if is_news(post, [self._keyword], self._start))
        return only(batch, (p for p in news if not is_excluded(p.thread_id, self._settings)))


def follow_discussion(api: Api, poll: Poll, thread: Thread) -> Iterator[Batch]:
    owner, name = repo_of(thread.id).split("/")
    number = int(thread.id.rpartition("/")[2])
    found = api.graphql(_ONE + _FRAGMENTS, owner=owner, name=name, number=number)["repository"]
    if not found:  # The repository may only be out of sight.
        return
    if found["discussion"] and found["discussion"]["repository"]["isPrivate"]:
        return
    batch = _read(poll, api.host, filter(None, [found["discussion"]]))
    yield evolve(batch, posts=tuple(evolve(post, thread_id=thread.id) for post in batch.posts))
    if missing := deletions_in(thread, {post.id for post in batch.posts})[:100]:
        ids = [str(each.post_id).rpartition("/discussion/")[2] for each in missing]
        nodes = api.graphql(_NODES, ids=ids)["nodes"]
        yield Batch(deletions=tuple(d for d, node in zip(missing, nodes, strict=True) if not node))


def _read(poll: Poll, host: str, discussions: Iterable[Any]) -> Batch:
    posts, skipped, deletions = list[Post](), list[str](), list[Deletion]()

    def under(parent: Post | None, nodes: Sequence[Any]) -> dict[str, Post]:
        batch = read_items(
            nodes, partial(_parse, host, discussion), noun="GitHub discussion", id_key="url"
        )
        placed = in_conversation(parent, batch.posts, poll.is_from_team)
        posts.extend(placed)
        skipped.extend(batch.skipped)
        # A deleted comment keeps its place for as long as it has replies.
        gone = (node for node in nodes if isinstance(node, dict) and node.get("deletedAt"))
        deletions.extend(Deletion("github", _id(host, node)) for node in gone)
        return {post.id: post for post in placed}

    for discussion in discussions:
        opener = next(iter(under(None, [discussion]).values()), None)
        with suppress(*MALFORMED):
            comments = [node for node in discussion["comments"]["nodes"] if node]
            known = under(opener, comments)
            for comment in comments:
                with suppress(*MALFORMED):
                    under(known.get(_id(host, comment), opener), comment["replies"]["nodes"])
    return Batch(tuple(posts), skipped=tuple(skipped), deletions=tuple(deletions))


def _id(host: str, node: Any) -> str:
    return f"{host}/discussion/{node['id']}"


def _parse(host: str, discussion: Any, node: Any) -> Post | None:
    """The thread is not taken from the address, which for an organisation names no repository."""
    repo = discussion["repository"]["nameWithOwner"]
    author, text = node["author"] or {}, text_of(node.get("title"), node["body"])
    is_hidden = node.get("isMinimized") or node.get("deletedAt")
    if is_hidden or author.get("__typename") == "Bot" or not text:
        return None
    return Post(
        platform="github",
        id=_id(host, node),
        author=author.get("login") or "",
        text=text,
        created_at=parse_time(node["createdAt"]),
        url=node["url"],
        thread_id=f"{host}/{repo}/discussions/{int(discussion['number'])}".lower(),
    )
