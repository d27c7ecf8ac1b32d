"""Reads again the threads that a fetch names, for a stated time and number of requests."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from scout_core import Batch, SourceError, Thread, log, sha256

from ._client import Client, OutOfRequests
from ._items import MALFORMED
from ._replies import Failure, shuts_out

type ThreadReader = Callable[[Thread], Iterable[Batch]]
"""Reads a whole thread. It starts with the newest posts where it can, since it may be cut short."""

_TEAM_WEIGHT = 4
_HOUR = 3600


def follow(
    client: Client,
    threads: Iterable[Thread],
    reader_for: Callable[[Sequence[Thread]], ThreadReader],
    marks: dict[str, Any],
    *,
    now: float,
    requests: int,
) -> Iterator[Batch]:
    """Each thread's mark says when it was last read, and has a hash of each page of it."""
    by_key = {sha256(thread.id)[:12]: thread for thread in threads}
    for retired in marks.keys() - by_key.keys():
        del marks[retired]
    queue = sorted(by_key, key=lambda key: -_urgency(by_key[key], marks.get(key), now))
    read = reader_for([by_key[key] for key in queue])
    with client.at_most(requests):
        for place, key in enumerate(queue):
            mark = marks.setdefault(key, {"read": 0, "pages": []})
            try:
                yield from _changed_pages(read, by_key[key], mark)
            except OutOfRequests:
                # It goes first next time, unless even a whole poll's requests are too few for it.
                if place == 0:
                    mark["read"] = now
                return
            except (SourceError, *MALFORMED) as error:
                if refuses_all(error):
                    raise
                log.warning("The thread %s could not be followed: %s", by_key[key].id, error)
            mark["read"] = now


def refuses_all(error: Exception) -> bool:
    """Whether an error is a throttle or a refused credential, which must end the poll."""
    return any(isinstance(each, Failure) and shuts_out(each) for each in error.args)


def _urgency(thread: Thread, mark: dict[str, Any] | None, now: float) -> float:
    """Replies come soonest after activity, and matter most once the team has taken part."""
    unread = now - (mark["read"] if mark else 0)
    age = max(0, now - thread.active_at.timestamp())
    return unread / (age + _HOUR) * (_TEAM_WEIGHT if thread.team_post_ids else 1)


def _changed_pages(read: ThreadReader, thread: Thread, mark: dict[str, Any]) -> Iterator[Batch]:
    """Once the team is known to have replied, other posts are wanted, so all pages come again."""
    before, pages = set(mark["pages"]), list[str]()
    for batch in read(thread):
        posts = [(post.id, post.text) for post in batch.posts]
        content = [sorted(thread.team_post_ids), posts, batch.skipped, batch.deletions]
        pages.append(sha256(ascii(content))[:12])
        if pages[-1] not in before:
            yield batch
    mark["pages"] = pages
