"""Autonomy is earned by one setup of evaluators, models and prompts, and passes to no other."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime

from peewee import fn

from scout_core import Assessment, Evaluation, Identity, Status, Workspace, kinds
from scout_store_sql.api import sql_store
from scout_store_sql.api import tables as core

from ._tables import PaaSetups

type Setup = dict[str, str]
"""What each part is, such as `{"drafter": "llm v1", "drafter model": "my-model"}`."""

_PARTS = {"relevance": "judge", "draft": "drafter", "critic": "critic"}
# Other pins name what was learnt from grades, which is meant to change.
_FIXED = re.compile("model|prompt|embedding|tokenizer")


def setup_of(work: Evaluation | Assessment) -> Setup:
    """What produced a draft, as far as it has got."""
    setup: Setup = {}
    for verdict in work.verdicts:
        if part := _PARTS.get(verdict.step):
            setup[part] = _named([verdict.by])
            pins = {name: pin for name, pin in verdict.pins.items() if _FIXED.search(name)}
            setup |= {f"{part} {name}": pin for name, pin in pins.items()}
            if verdict.value != "failed":  # To take up a model, or drop one, is a change too.
                setup[f"{part} pins"] = " and ".join(sorted(pins)) or "none"
    if gates := [verdict.by for verdict in work.verdicts if verdict.step == "gate"]:
        setup = {"critic": "none", **setup, "gates": _named(gates)}
    return setup


def configured_setup(workspace: Workspace) -> Setup:
    """What a scan would use. Models and prompts show only in its verdicts."""
    config, names = workspace.config, workspace.registry.names
    drafter = workspace.get(kinds.DRAFTER, config.drafter)
    critic = config.critic or getattr(drafter, "critic", "rule_critic")
    chosen = {
        "judge": [workspace.find(kinds.JUDGE, config.relevance)],
        "drafter": [workspace.find(kinds.DRAFTER, config.drafter)],
        "critic": [workspace.find(kinds.CRITIC, n) for n in names(kinds.CRITIC) if n == critic],
        "gates": [workspace.find(kinds.GATE, name) for name in names(kinds.GATE)],
    }
    return {part: _named(each.identity for each in some) for part, some in chosen.items()}


def _named(identities: Iterable[Identity]) -> str:
    return ", ".join(sorted(f"{each.name} v{each.version}" for each in identities)) or "none"


def earned_setups(
    workspace: Workspace, scope: str | None, start: datetime, end: datetime
) -> dict[str, Setup]:
    """By project, what made its last draft in the evidence's window. With no draft, the config."""
    table, store = core.Evaluations, sql_store(workspace)
    drafted = table.status.in_([Status.SURFACED.value, Status.PENDING.value])
    query = table.select(fn.MAX(table.id)).where(drafted, table.evaluated_at.between(start, end))
    query = query.where(table.project == scope) if scope else query
    last = store.evaluations(store.db.column(query.group_by(table.project)))
    return {each.project: setup_of(each) for each in last} or {"": configured_setup(workspace)}


def record_setups(workspace: Workspace, motion_id: str, setups: Mapping[str, Setup]) -> None:
    rows = [
        {"motion_id": motion_id, "project": project, "part": part, "value": value}
        for project, setup in sorted(setups.items())
        for part, value in setup.items()
    ]
    sql_store(workspace).db.insert_many(PaaSetups, rows)


def granted_setups(workspace: Workspace, motion_id: str) -> dict[str, Setup]:
    query = PaaSetups.select().where(PaaSetups.motion_id == motion_id).order_by(PaaSetups.id)
    setups: dict[str, Setup] = {}
    for row in sql_store(workspace).db.rows(query):
        setups.setdefault(row.project, {})[row.part] = row.value
    return setups


def departure(granted: Mapping[str, Setup], project: str, setup: Setup) -> str:
    """How a setup differs from that granted. A project with none may use any other project's."""
    for part, value in setup.items():
        sources = [granted[project]] if part in granted.get(project, {}) else granted.values()
        if (allowed := [each[part] for each in sources if part in each]) and value not in allowed:
            return f"the {part} changed from {allowed[0]} to {value}"
    return ""
