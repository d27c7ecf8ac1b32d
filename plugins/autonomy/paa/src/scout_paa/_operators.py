"""Who may propose and approve a promotion."""

from itertools import chain
from typing import cast
from unicodedata import normalize

from scout_core import Workspace

from . import Hooks
from ._records import AutonomyError, AutonomySettings

_ALONE = " [approved by its proposer: autonomy.second_operator is false]"


def operators(workspace: Workspace) -> list[str]:
    return list(chain(*cast(Hooks, workspace.hooks).scout_operators(workspace=workspace)))


def require_operator(workspace: Workspace, actor: str) -> None:
    """Otherwise one person could act once under their login, and once as an operator."""
    if not _is_operator(workspace, actor):
        raise AutonomyError(
            f"{actor} is not one of this workspace's operators ({', '.join(operators(workspace))})"
            ". Say who you are with --actor NAME, or SCOUT_PAA_ACTOR"
        )


def refusal_of(workspace: Workspace, proposer: str, approver: str) -> str:
    """Why this approver may not approve that proposer's promotion, if they may not."""
    if not workspace.section(AutonomySettings).second_operator:
        return ""
    if _key(proposer) == _key(approver):
        return (
            f"{proposer} proposed this motion, so a second operator must approve it. "
            "If you work alone, set `autonomy: {second_operator: false}` in scout.yaml"
        )
    if not _is_operator(workspace, proposer):
        return (
            f"{proposer} proposed this motion, and is not one of this workspace's operators. "
            "Reject it, and have an operator propose it again"
        )
    return ""


def check_approver(workspace: Workspace, proposer: str, approver: str) -> str:
    """Raise `AutonomyError`, or return what the event has to add about who approved it."""
    require_operator(workspace, approver)
    if refusal := refusal_of(workspace, proposer, approver):
        raise AutonomyError(refusal)
    return _ALONE if _key(proposer) == _key(approver) else ""


def _is_operator(workspace: Workspace, name: str) -> bool:
    """Where no operator is configured, anyone is one."""
    known = operators(workspace)
    return not known or _key(name) in map(_key, known)


def _key(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())
