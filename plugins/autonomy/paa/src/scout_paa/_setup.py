"""Autonomy is earned by one setup of evaluators, models and prompts, and passes to no other."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

from scout_core import Assessment, ConfigError, Evaluation, Identity, Workspace, kinds
from scout_store_sql.api import last_drafts, sql_store

type Setup = dict[str, str]
"""What each part is, such as `{"drafter": "llm v1", "drafter model": "my-model"}`."""

_ROLES = {"relevance": "judge", "draft": "drafter", "critic": "critic"}
_KINDS = {"judge": kinds.JUDGE, "drafter": kinds.DRAFTER, "critic": kinds.CRITIC}


def setup_of(workspace: Workspace, work: Evaluation | Assessment) -> Setup:
    """The components that produced a draft, with each pin that they do not declare as learnt."""
    setup: Setup = {}
    for verdict in work.verdicts:
        # A rule of the pipeline's own may stand in for a component, and is no change of it.
        if (role := _ROLES.get(verdict.step)) and verdict.by.kind != "core":
            setup[role] = _named([verdict.by])
            learnt = learnt_pins(workspace, role, verdict.by.name)
            pins = {name: pin for name, pin in verdict.pins.items() if name not in learnt}
            setup |= {f"{role} {name}": pin for name, pin in pins.items()}
            if verdict.value != "failed":  # To take up a model, or drop one, is a change too.
                setup[f"{role} pins"] = listed(pins)
    if gates := [verdict.by for verdict in work.verdicts if verdict.step == "gate"]:
        setup = {"critic": "none", **setup, "gates": _named(gates)}
    return setup


@lru_cache(maxsize=16)
def learnt_pins(workspace: Workspace, role: str, name: str) -> frozenset[str]:
    """A component that is no longer installed declares none."""
    with suppress(ConfigError):
        return frozenset(workspace.find(_KINDS[role], name).learnt_in(workspace))
    return frozenset()


def listed(pins: Iterable[str]) -> str:
    return " and ".join(sorted(pins)) or "none"


def configured_setup(workspace: Workspace) -> Setup:
    """The components that a scan would use. Models and prompts show only in its verdicts."""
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
    """For each project, the setup of its last draft in the evidence's window.

    If the window has no draft, it is the configured setup.
    """
    last = last_drafts(sql_store(workspace), start, end)
    found = {
        each.project: setup_of(workspace, each) for each in last if scope in (None, each.project)
    }
    for setup in found.values():
        if "judge" not in setup:
            setup["judge"] = configured_setup(workspace)["judge"]
    return found or {"": configured_setup(workspace)}
