"""`scout digest`."""

from datetime import datetime
from pathlib import Path

import click

from scout_core import Moment, Search, Workspace, pass_workspace

from . import RENDERER
from ._build import notices, stored_projects
from ._entries import local_time
from ._output import open_output, output_option
from ._records import Digest, Renderer
from ._settings import DigestSettings


@click.command()
@click.option(
    "--format",
    "name",
    metavar="NAME",
    help="markdown, html or another installed renderer. [default: by --output, else markdown]",
)
@click.option(
    "--since",
    metavar="T",
    type=Moment(),
    help="Only posts found since this date or time (UTC unless it says), or age such as 7d.",
)
@click.option("--project", metavar="P", help="Only this project.")
@output_option
@pass_workspace
def digest(
    workspace: Workspace,
    name: str | None,
    since: datetime | None,
    project: str | None,
    output: Path,
) -> None:
    """Show the relevant posts and their drafts, by project and best first.

    Posts that are done, muted or graded not relevant are left out. Without --since, it covers all
    that is stored. Each day's digest is in digests/.
    """
    renderer = workspace.get(RENDERER, name) if name else _renderer_for(workspace, output)
    dossiers = [workspace.dossier(project)] if project else workspace.dossiers().values()
    titles = {dossier.project: dossier.title for dossier in dossiers}
    projects = stored_projects(workspace, titles, Search(view="open", since=since))
    period = _period(workspace, since)
    text = renderer.render(Digest(period=period, projects=projects, notices=notices(workspace)))
    with open_output(output) as file:
        file.write(text.encode())


def _renderer_for(workspace: Workspace, output: Path) -> Renderer:
    for name in workspace.registry.names(RENDERER) if output.suffix else ():
        if (renderer := workspace.get(RENDERER, name)).suffix == output.suffix.lower():
            return renderer
    return workspace.get(RENDERER, "markdown")


def _period(workspace: Workspace, since: datetime | None) -> str:
    start = local_time(since, workspace.section(DigestSettings).zone)
    return f"Since {start.day} {start:%B %Y, %H:%M %Z}" if start else "Everything so far"
