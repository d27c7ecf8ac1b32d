"""`scout demo --autonomy`: a synthetic history that has earned a promotion."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import hookimpl

if TYPE_CHECKING:
    import click

    from scout_core import Workspace
    from scout_web import Panel

__all__: list[str] = []

_MARKER = "SYNTHETIC.txt"
_DISCLAIMER = (
    "This workspace is a demo. Its posts, authors, approvals and grades were all made up by a "
    "script, and are evidence of nothing."
)


def _is_demo(workspace: Workspace) -> bool:
    return (workspace.root / _MARKER).exists()


@hookimpl
def scout_extend_command(name: str, command: click.Command) -> None:
    if name == "demo":
        from ._command import add_option

        add_option(command)


@hookimpl(optionalhook=True)
def scout_digest_notices(workspace: Workspace) -> list[str]:
    return [_DISCLAIMER] if _is_demo(workspace) else []


@hookimpl(optionalhook=True)
def scout_web_panels(workspace: Workspace) -> list[Panel]:
    from ._pages import BANNER

    return [BANNER] if _is_demo(workspace) else []
