"""Records the setups for which a motion granted autonomy, and compares a scan's with them."""

from collections.abc import Mapping

from attrs import frozen

from scout_core import Workspace
from scout_store_sql.api import sql_store

from ._setup import Setup, learnt_pins, listed
from ._tables import PaaSetups

_FORMAT = {"grant_format": "2"}
"""Stored beside a grant's setups. A grant from release 0.1.0 lacks it."""
_COVERED_BY_FORMAT_1 = ("model", "prompt", "embedding", "tokenizer")


@frozen
class Grant:
    workspace: Workspace
    motion_id: str
    setups: Mapping[str, Setup]
    """They are keyed by project. The empty name holds what belongs to no one project."""

    @classmethod
    def read(cls, workspace: Workspace, motion_id: str) -> "Grant":
        query = PaaSetups.select().where(PaaSetups.motion_id == motion_id).order_by(PaaSetups.id)
        setups: dict[str, Setup] = {}
        for row in sql_store(workspace).db.rows(query):
            setups.setdefault(row.project, {})[row.part] = row.value
        return cls(workspace, motion_id, setups)

    def departure(self, project: str, setup: Setup) -> str:
        """How a setup differs from the grant. A project with none may use any other project's."""
        granted = {name: self._covered(each) for name, each in self.setups.items()}
        for part, value in self._covered(setup).items():
            sources = [granted[project]] if part in granted.get(project, {}) else granted.values()
            allowed = [each[part] for each in sources if part in each]
            if allowed and value not in allowed:
                return f"the {part} changed from {allowed[0]} to {value}"
        return ""

    def extend(self, project: str, setup: Setup) -> None:
        """Hold each part that the evidence did not show to the first value that it takes."""
        known = self.setups.get(project, {})
        unseen = {part: value for part, value in self._covered(setup).items() if part not in known}
        _insert(self.workspace, self.motion_id, {project: unseen})

    def _covered(self, setup: Setup) -> Setup:
        """An old grant keeps its terms: it recorded only the pins with certain words in their
        names, and it may have recorded a learnt one among them."""
        if _FORMAT.items() <= self.setups.get("", {}).items():
            return setup

        def covers(role: str, pin: str) -> bool:
            learnt = learnt_pins(self.workspace, role, setup.get(role, "").rpartition(" v")[0])
            return pin not in learnt and any(word in pin for word in _COVERED_BY_FORMAT_1)

        covered = {}
        for part, value in setup.items():
            role, _, pin = part.partition(" ")
            if pin == "pins":
                covered[part] = listed(each for each in value.split(" and ") if covers(role, each))
            elif not pin or covers(role, pin):
                covered[part] = value
        return covered


def record_grant(workspace: Workspace, motion_id: str, setups: Mapping[str, Setup]) -> None:
    _insert(workspace, motion_id, {**setups, "": setups.get("", {}) | _FORMAT})


def _insert(workspace: Workspace, motion_id: str, setups: Mapping[str, Setup]) -> None:
    rows = [
        {"motion_id": motion_id, "project": project, "part": part, "value": value}
        for project, setup in sorted(setups.items())
        for part, value in setup.items()
    ]
    sql_store(workspace).db.insert_many(PaaSetups, rows)
