"""The public names of trends. Nothing here prints."""

from typing import Any

from scout_core import Workspace

from ._trends import trends

__all__ = ["trends_json"]


def trends_json(workspace: Workspace, project: str, *, days: int = 7) -> dict[str, Any]:
    """What `scout trends --json` prints for one project."""
    return trends(workspace, project, days=days).as_json()
