"""Holds a scan to the position in force."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from scout_core import (
    Assessment,
    Oversight,
    Scan,
    Status,
    Workspace,
    log,
    plural,
    sha256,
)
from scout_store_sql.api import sql_store

from . import _folder, _ledger, _setup
from ._grants import Grant
from ._queue import count_waiting
from ._records import INBOUND, AutonomySettings, Position
from ._setup import Setup
from ._tables import PaaUnattended
from ._tasks import Task, position_over, task_named

_OVERSIGHT = {"manual": Oversight.NO_DRAFTS, "hitl": Oversight.APPROVAL}


class _CachedPositions:
    """The positions at one revision of the store and the folder."""

    def __init__(self, workspace: Workspace, key: object) -> None:
        self.key = key
        self.task: Task = task_named(workspace, INBOUND)
        self.enforced = self.task.meant_active or bool(
            self.task.declaration and self.task.declaration.deployment == "active"
        )
        self.positions: dict[str, Position] = {}
        self.cleared: set[object] = set()
        """The projects and setups that were found to be those granted."""


class Enforcer:
    """Asks the store, each time, whether anything has changed, and reads again only if it has."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._cached: _CachedPositions | None = None
        self._warned: set[str] = set()

    def begin(self, scan: Scan) -> None:
        self._cached = None
        if not (cached := self._read()).enforced and cached.task.problem:
            self._warn(cached.task.problem)
        for project in scan.dossiers:
            self.oversight(project, ())

    def oversight(self, project: str, assessments: Sequence[Assessment]) -> Oversight | None:
        if not (cached := self._read()).enforced:
            return None
        position = self._position(cached, project)
        if position.effective not in _OVERSIGHT:
            setups = _distinct_setups(self._workspace, assessments)
            if (seen := (project, repr(setups))) not in cached.cleared:
                position = self._hold_to_grant(project, [self._configured, *setups])
                cached.cleared.add(seen)
        if position.problem:
            self._warn(_unresolved(position))
        return _OVERSIGHT.get(position.effective)

    def note_surfaced(self, statuses: Mapping[int, Status]) -> None:
        """Record which motion let each draft through, and draw the sample for review."""
        surfaced = [id for id, status in statuses.items() if status is Status.SURFACED]
        if not surfaced or not (cached := self._read()).enforced:
            return
        db = (store := sql_store(self._workspace)).db
        share = self._workspace.section(AutonomySettings).review_sample
        by_motion: dict[str, list[int]] = {}
        for each in store.evaluations(sorted(surfaced)):
            if event := self._position(cached, each.project).event:
                by_motion.setdefault(event.motion_id, []).append(each.id)
        for motion_id, ids in by_motion.items():
            earlier = PaaUnattended.select().where(PaaUnattended.motion_id == motion_id)
            first = None if db.first(earlier) else ids[0]
            rows = [
                {
                    "evaluation_id": id,
                    "motion_id": motion_id,
                    "sampled": id == first or _drawn(f"{motion_id} {id}", share),
                }
                for id in ids
            ]
            db.insert_many(PaaUnattended, rows)

    def summary(self) -> str | None:
        if not self._read().enforced:
            return None
        waiting, command = count_waiting(self._workspace), self._workspace.command
        return f"{plural(waiting, 'draft')} to review: {command} review" if waiting else None

    def notices(self) -> list[str]:
        held = self._cached.positions.values() if self._cached else ()
        return sorted({_unresolved(each) for each in held if each.problem})

    @cached_property
    def _configured(self) -> Setup:
        return _setup.configured_setup(self._workspace)

    def _read(self) -> _CachedPositions:
        key = _ledger.revision(self._workspace), _folder.signature(self._workspace)
        if (cached := self._cached) is None or cached.key != key:
            cached = self._cached = _CachedPositions(self._workspace, key)
        return cached

    def _position(self, cached: _CachedPositions, project: str) -> Position:
        if project not in cached.positions:
            cached.positions[project] = position_over(self._workspace, cached.task, project)
        return cached.positions[project]

    def _hold_to_grant(self, project: str, setups: Sequence[Setup]) -> Position:
        """Demote if a setup is not the one granted, and return the position that results."""
        from ._demotion import demote_automatically

        workspace = self._workspace
        with workspace.store.transaction():
            position = self._position(self._read(), project)
            if not position.event or not position.promoted:
                return position
            for setup in setups:
                grant = Grant.read(workspace, position.event.motion_id)
                if change := grant.departure(project, setup):
                    demote_automatically(workspace, position, change)
                    return self._position(self._read(), project)
                grant.extend(project, setup)
            return position

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            log.warning("%s", message)


def _distinct_setups(workspace: Workspace, assessments: Sequence[Assessment]) -> list[Setup]:
    by_authors = {
        tuple((v.by.name, *v.pins.values()) for v in each.verdicts): each for each in assessments
    }
    setups = (_setup.setup_of(workspace, each) for each in by_authors.values())
    return list({repr(each): each for each in setups}.values())


def _drawn(name: str, share: float) -> bool:
    return int(sha256(name)[:8], 16) < share * 16**8


def _unresolved(position: Position) -> str:
    return f"The position cannot be resolved, so Scout acts as {position.effective}: " + (
        position.problem
    )
