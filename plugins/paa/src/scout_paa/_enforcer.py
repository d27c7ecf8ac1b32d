"""Holds a scan to the position in force."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from scout_core import (
    Assessment,
    Oversight,
    Query,
    Scan,
    Status,
    Workspace,
    log,
    plural,
    sha256,
)
from scout_store_sql.api import sql_store
from scout_store_sql.api import tables as core

from . import _folder, _ledger, _setup
from ._records import INBOUND, AutonomySettings, Position
from ._setup import Setup
from ._tables import PaaUnattended
from ._tasks import Task, position_over, task_named

_OVERSIGHT = {"manual": Oversight.NO_DRAFTS, "hitl": Oversight.APPROVAL}


class _Reading:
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
        self._reading: _Reading | None = None
        self._warned: set[str] = set()

    def begin(self, scan: Scan) -> None:
        self._reading = None
        if not (reading := self._read()).enforced and reading.task.problem:
            self._warn(reading.task.problem)
        for project in scan.dossiers:
            self.oversight(project, ())

    def oversight(self, project: str, assessments: Sequence[Assessment]) -> Oversight | None:
        if not (reading := self._read()).enforced:
            return None
        position = self._position(reading, project)
        if position.effective not in _OVERSIGHT:
            setups = _distinct_setups(assessments)
            if (seen := (project, repr(setups))) not in reading.cleared:
                position = self._hold_to_grant(project, [self._configured, *setups])
                reading.cleared.add(seen)
        if position.problem:
            self._warn(_unresolved(position))
        return _OVERSIGHT.get(position.effective)

    def note_surfaced(self, statuses: Mapping[int, Status]) -> None:
        """Record which motion let each draft through, and draw the sample for review."""
        surfaced = [id for id, status in statuses.items() if status is Status.SURFACED]
        if not surfaced or not (reading := self._read()).enforced:
            return
        db = sql_store(self._workspace).db
        share = self._workspace.section(AutonomySettings).review_sample
        by_motion: dict[str, list[int]] = {}
        table = core.Evaluations
        projects = table.select(table.id, table.project).order_by(table.id)
        for each in db.rows_in(projects, table.id, surfaced):
            if event := self._position(reading, each.project).event:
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
        from ._review import count_samples

        waiting = self._workspace.store.count(Query(statuses=[Status.PENDING]))
        waiting += count_samples(self._workspace)
        command = self._workspace.command
        return f"{plural(waiting, 'draft')} to review: {command} review" if waiting else None

    def notices(self) -> list[str]:
        held = self._reading.positions.values() if self._reading else ()
        return sorted({_unresolved(each) for each in held if each.problem})

    @cached_property
    def _configured(self) -> Setup:
        return _setup.configured_setup(self._workspace)

    def _read(self) -> _Reading:
        key = _ledger.revision(self._workspace), _folder.signature(self._workspace)
        if (reading := self._reading) is None or reading.key != key:
            reading = self._reading = _Reading(self._workspace, key)
        return reading

    def _position(self, reading: _Reading, project: str) -> Position:
        if project not in reading.positions:
            reading.positions[project] = position_over(self._workspace, reading.task, project)
        return reading.positions[project]

    def _hold_to_grant(self, project: str, setups: Sequence[Setup]) -> Position:
        """Demote if a setup is not the one granted, and return the position that results."""
        from ._demotion import demote_automatically

        workspace = self._workspace
        with workspace.store.transaction():
            position = self._position(self._read(), project)
            if not position.event or not position.promoted:
                return position
            motion_id = position.event.motion_id
            for setup in setups:
                granted = _setup.granted_setups(workspace, motion_id)
                if change := _setup.departure(granted, project, setup):
                    demote_automatically(workspace, position, change)
                    return self._position(self._read(), project)
                # A part that the evidence did not show is held to what it first is.
                unseen = {k: v for k, v in setup.items() if k not in granted.get(project, {})}
                _setup.record_setups(workspace, motion_id, {project: unseen})
            return position

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            log.warning("%s", message)


def _distinct_setups(assessments: Sequence[Assessment]) -> list[Setup]:
    by_authors = {
        tuple((v.by.name, *v.pins.values()) for v in each.verdicts): each for each in assessments
    }
    setups = map(_setup.setup_of, by_authors.values())
    return list({repr(each): each for each in setups}.values())


def _drawn(name: str, share: float) -> bool:
    return int(sha256(name)[:8], 16) < share * 16**8


def _unresolved(position: Position) -> str:
    return f"The position cannot be resolved, so Scout acts as {position.effective}: " + (
        position.problem
    )
