"""Asks other plugins for passages of a project's docs that may answer undrafted posts."""

from collections.abc import Mapping, Sequence
from typing import Any

from scout_core import Evaluation, Workspace

from ._entries import excerpt, one_line, web_address
from ._records import Passage

_CHARACTERS, _LINES = 700, 14


def passages_for(
    workspace: Workspace, evaluations: Sequence[Evaluation]
) -> dict[int, tuple[Passage, ...]]:
    ask = workspace.hooks.scout_digest_passages  # type: ignore[attr-defined]
    return {
        id: tuple(
            _passage(each, likely=answer["confident"] and not place)
            for place, each in enumerate(answer["passages"])
        )
        for answers in (ask(workspace=workspace, evaluations=evaluations) if evaluations else ())
        for id, answer in answers.items()
    }


def _passage(row: Mapping[str, Any], *, likely: bool) -> Passage:
    return Passage(
        title=one_line(row["heading"] or row["source"]),
        source=one_line(row["source"]),
        url=web_address(row["url"] or ""),
        text=excerpt(row["text"], _CHARACTERS, _LINES),
        likely=likely,
    )
