"""Reads questions with their answers and comments, many at a time to spare the quota."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import batched, islice
from typing import Any

from attrs import evolve

from scout_core import Batch, Post, Thread
from scout_http.api import Poll, deletions_in, gather, in_conversation, read_items, with_parent

from ._api import Api
from ._items import parse_question, parse_reply

_THREADS_AT_ONCE = 25
_IDS_A_CALL = 100
_PAGES_OF_ANSWERS = 2

type _ByPost = dict[str, list[Any]]


class Threads:
    def __init__(self, api: Api, poll: Poll, site: str, threads: Sequence[Thread]) -> None:
        self._api, self._poll, self._site = api, poll, site
        groups = batched((_number(thread.id) for thread in threads), _THREADS_AT_ONCE)
        self._group_of = {number: group for group in groups for number in group}
        self._fetch = cache(self._fetch_group)

    def read(self, thread: Thread) -> Iterator[Batch]:
        number = _number(thread.id)
        questions, answers, comments = self._fetch(self._group_of[number])
        batch = _read(questions[number], partial(parse_question, self._site))
        for question in batch.posts[:1]:
            parse = partial(parse_reply, question)
            answered = _read(answers[number], parse)
            posts = [question, *(with_parent(answer, question) for answer in answered.posts)]
            skipped = answered.skipped
            for post in posts.copy():
                found = _read(comments[_number(post.id)], parse)
                posts += in_conversation(post, found.posts, self._poll.is_from_team)
                skipped += found.skipped
            batch = evolve(batch, posts=tuple(posts), skipped=skipped)
        yield batch
        yield from self._deleted(thread, batch.posts)

    def _fetch_group(self, numbers: tuple[str, ...]) -> tuple[_ByPost, _ByPost, _ByPost]:
        ids = ";".join(numbers)
        questions, _ = self._api.get(f"questions/{ids}")
        answers, _ = gather(islice(self._api.pages(f"questions/{ids}/answers"), _PAGES_OF_ANSWERS))
        posts = [*numbers, *filter(str.isdecimal, _by("answer_id", answers))]
        paths = (f"posts/{';'.join(some)}/comments" for some in batched(posts, _IDS_A_CALL))
        comments, _ = gather(page for path in paths for page in self._api.pages(path))
        return _by("question_id", questions), _by("question_id", answers), _by("post_id", comments)

    def _deleted(self, thread: Thread, posts: Sequence[Post]) -> Iterator[Batch]:
        """A deleted post is just left out. So is one beyond the last page read, so ask by id."""
        missing = deletions_in(thread, {post.id for post in posts})
        for path, key in (("posts", "post_id"), ("comments", "comment_id")):
            some = [d for d in missing if ("/comments/" in str(d.post_id)) == (path == "comments")]
            if asked := {_number(str(d.post_id)): d for d in some[:_IDS_A_CALL]}:
                left = _by(key, self._api.get(f"{path}/{';'.join(asked)}")[0])
                yield Batch(deletions=tuple(d for n, d in asked.items() if n not in left))


def _number(id: str) -> str:
    return id.rpartition("/")[2]


def _by(key: str, items: Sequence[Any]) -> _ByPost:
    """The items under each value of the key, oldest first."""
    groups: _ByPost = defaultdict(list)
    for item in reversed(items):
        if isinstance(item, dict):
            groups[str(item.get(key))].append(item)
    return groups


def _read(items: Iterable[Any], parse: Callable[[Any], Post]) -> Batch:
    return read_items(items, parse, noun="Stack Exchange post", id_key="question_id")
