"""The `grading` and `feedback` sections of scout.yaml."""

import os

from attrs import field, frozen, validators

from scout_core import Workspace, structure

_SWITCH = "FEEDBACK_PROMPT_ENABLED"


@frozen(kw_only=True)
class GradingSettings:
    learn_from: tuple[str, ...] = ()
    """The operator allows learning from these platforms, although they restrict it by default."""


@frozen(kw_only=True)
class FeedbackSettings:
    """Limits the feedback that goes into prompts. A learner has limits of its own."""

    prompt_enabled: bool = False
    lookback_days: int = field(default=90, validator=[validators.gt(0), validators.le(36_500)])
    max_grades: int = field(default=200, validator=validators.gt(0))
    segment_min_grades: int = field(default=5, validator=validators.gt(0))
    note_max_chars: int = field(default=240, validator=validators.gt(0))


def prompts_enabled(workspace: Workspace) -> bool:
    if not (value := os.environ.get(_SWITCH, "").strip()):
        return workspace.section(FeedbackSettings).prompt_enabled
    return structure({"1": True, "0": False}.get(value, value), bool, _SWITCH)


def learning_restriction(workspace: Workspace, platform: str) -> str:
    """Say why nothing is fitted to this platform's posts. It is empty if the operator opted in."""
    opted_in = map(str.lower, workspace.section(GradingSettings).learn_from)
    return "" if platform.lower() in opted_in else workspace.platform(platform).learning_restriction


def learning_notice(workspace: Workspace, platform: str) -> str:
    """Return the notice for someone who grades a post from this platform. It is usually empty."""
    if not (reason := learning_restriction(workspace, platform)):
        return ""
    return (
        f"Scout keeps grades of {platform} posts, but does not learn from them: "
        f"{reason.rstrip('.')}. To opt in, set `grading.learn_from: [{platform}]` in scout.yaml."
    )
