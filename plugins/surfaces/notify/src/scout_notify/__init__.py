"""Queues and sends notifications. A plugin offers a `NOTIFIER`, and finds the rest in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, Kind, hookimpl, kinds
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from scout_core import Check, Erasure, Evaluation, Scan, Section, Status, Workspace

    from ._notifier import Notifier

__all__ = ["NOTIFIER"]

NOTIFIER: Kind[Notifier] = Kind("notifier")
"""A notifier sends messages to the operator. Its `settings` subclass `NotifierSettings`."""

_COMMANDS = {
    "notify": ("notify", "Try the notifiers, see how they are doing, and send what waits."),
    "notify list": ("list_", "List the notifiers, and how each is doing."),
    "notify send": ("send", "Send what is due, without a scan."),
    "notify test": ("test", "Send a sample message through each notifier."),
}


@hookimpl
def scout_components() -> Iterator[Component]:
    yield Component(SCHEMA, "notify", "1", f"{__name__}._tables:schema", "The outbox.")
    bursts = "The bursts that wait in the outbox."
    yield Component(SCHEMA, "notify_bursts", "1", f"{__name__}._tables:burst_schema", bursts)
    for name, (target, summary) in _COMMANDS.items():
        yield Component(kinds.COMMAND, name, "1", f"{__name__}._commands:{target}", summary)


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"notifiers": f"{__name__}._settings:ENTRIES"}


@hookimpl(tryfirst=True)
def scout_before_scan(scan: Scan) -> None:
    from ._settings import notifiers

    notifiers(scan.workspace)  # A fault in them stops the scan here, before it has written.


@hookimpl
def scout_recorded(scan: Scan, statuses: Mapping[int, Status]) -> None:
    from ._queueing import queue_news

    queue_news(scan.workspace, list(statuses))


@hookimpl(optionalhook=True)
def scout_approved(workspace: Workspace, evaluation: Evaluation) -> None:
    from ._queueing import queue

    queue(workspace, [evaluation])


@hookimpl
def scout_after_scan(scan: Scan) -> str | None:
    from ._delivery import after_scan

    return after_scan(scan)


@hookimpl(optionalhook=True)
def scout_tick(workspace: Workspace) -> None:
    from ._delivery import tick

    tick(workspace)


@hookimpl
def scout_erase(workspace: Workspace, erasure: Erasure) -> None:
    from ._queueing import erase

    erase(workspace, erasure)


@hookimpl
def scout_why(workspace: Workspace, evaluation: Evaluation) -> list[Section]:
    from ._health import sections

    return sections(workspace, evaluation)


@hookimpl
def scout_checks(workspace: Workspace) -> list[Check]:
    from ._health import checks

    return list(checks(workspace))


@hookimpl(optionalhook=True)
def scout_digest_notices(workspace: Workspace) -> list[str]:
    from ._health import notices

    return notices(workspace)
