"""What a Jetstream event means. v2 wraps it in a `payload`, and has the commit's fields flat."""

from collections.abc import Callable, Container, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from enum import Enum, auto
from typing import Any

from scout_core import Deletion, Dossier, Post

from ._posts import COLLECTION, PLATFORM, dig, links_of, post_from_record, root_of, text_of, time_at

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

# These accounts are inactive only because a relay is having trouble with them.
_STILL_THERE = ("desynchronized", "throttled")


class Nothing(Enum):
    MISS = auto()
    """A post that the prefilter rules out."""
    OTHER = auto()
    """An event that is about no post."""


def read_event(
    frame: Mapping[str, Any],
    may_match: Callable[[str], bool] | None,
    team: Container[str],
    threads: Container[str] = (),
) -> Post | Deletion | Nothing:
    """Runs for every event of the network, so it builds nothing for a miss. Raises `ValueError`."""
    try:
        event = frame.get("payload", frame)
        commit = event.get("commit", event)
        if commit.get("collection") != COLLECTION:
            return _removal(event) if "account" in event else Nothing.OTHER
        if commit["operation"] == "delete":
            return Deletion(PLATFORM, _uri(event, commit))
        record = commit["record"]
        if (
            may_match is None
            or may_match(_searchable(record))
            or ("reply" in record and (event["did"] in team or root_of(record) in threads))
        ):
            return post_from_record(_uri(event, commit), record)
        return Nothing.MISS
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError(f"not a whole Jetstream event ({error!r})") from None


def _searchable(record: Mapping[str, Any]) -> str:
    if "facets" in record or "embed" in record:
        return "\n".join([text_of(record), *links_of(record)])
    return text if isinstance(text := record.get("text"), str) else ""


def _uri(event: Mapping[str, Any], commit: Mapping[str, Any]) -> str:
    return _plain("at://" + event["did"] + f"/{COLLECTION}/" + commit["rkey"])


def _plain(name: str) -> str:
    if not name.isascii():
        raise ValueError("not a Jetstream event: an identifier is not ASCII")
    return name


def _removal(event: Mapping[str, Any]) -> Deletion | Nothing:
    account = event["account"]
    if account.get("active") is False and account.get("status") not in _STILL_THERE:
        return Deletion(PLATFORM, author=_plain(event["did"]))
    return Nothing.OTHER


def time_of(frame: Any) -> datetime | None:
    """When the server saw the event, which no author can choose."""
    if isinstance(microseconds := dig(frame, "time_us"), int):
        with suppress(OverflowError):
            return EPOCH + timedelta(microseconds=microseconds)
    return time_at(frame, "payload", "time")


def team_of(dossiers: Iterable[Dossier]) -> set[str]:
    return {name.lstrip("@").lower() for dossier in dossiers for name in dossier.team}
