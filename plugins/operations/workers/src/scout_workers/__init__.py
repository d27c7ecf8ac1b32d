"""`scout worker`, and the `--distributed` scans and watches that feed it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, hookimpl, kinds
from scout_store_sql import SCHEMA

from ._hooks import WorkerHooks

if TYPE_CHECKING:
    import click

    from scout_core import Check, Scan, Workspace
    from scout_live.api import Watch


@hookimpl
def scout_components() -> list[Component]:
    summary = "Judge and draft for distributed scans and watches."
    return [
        Component(kinds.COMMAND, "worker", "1", f"{__name__}._worker:worker", summary),
        Component(SCHEMA, "workers", "1", f"{__name__}._tables:schema", "Jobs' terms and reports."),
    ]


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"workers": f"{__name__}._settings:WorkerSettings"}


@hookimpl
def scout_hookspecs() -> object:
    return WorkerHooks


@hookimpl
def scout_extend_command(name: str, command: click.Command) -> None:
    if name in ("scan", "watch"):
        from ._option import add_option

        add_option(command)


@hookimpl
def scout_delegate(scan: Scan) -> bool | None:
    from ._option import feeder_for

    if (feeder := feeder_for(scan.workspace)) is None:
        return None
    feeder.run(scan)
    return True


@hookimpl(optionalhook=True)
def scout_watching(watch: Watch) -> None:
    from ._option import feeder_for

    if feeder := feeder_for(watch.workspace):
        watch.assess, watch.unfinished = feeder.offer, feeder.unfinished


@hookimpl
def scout_erase(workspace: Workspace) -> None:
    from ._tables import blank_reasons

    blank_reasons(workspace)


@hookimpl
def scout_checks(workspace: Workspace) -> list[Check]:
    if not workspace.config.store.startswith("postgres"):
        return []
    from ._queue import checks

    return checks(workspace)
