"""`scout prompt`."""

import click

from scout_core import (
    ConfigError,
    ScoutError,
    Workspace,
    json_option,
    log,
    pass_workspace,
    say,
    say_json,
)
from scout_store_sql.api import sql_store

from .._tables import PromptTemplates
from .._templates import BUILT_IN, PHASES, Template, folder_of, strays, template_for

_project_option = click.option("--project", default="", help="The project whose prompt it is.")


@click.group()
def prompt() -> None:
    """See and override the prompts that models are given."""


@prompt.command("list")
@json_option
@pass_workspace
def list_(workspace: Workspace, as_json: bool) -> None:
    """List the prompts in force, each with its version."""
    for path in strays(workspace):
        log.warning("%s is not used: a prompt is PHASE.md or PROJECT/PHASE.md", path)
    for phase in PHASES:
        shared = template_for(workspace, phase)
        for project in ["", *workspace.dossiers()]:
            template = template_for(workspace, phase, project)
            if project and template == shared:
                continue
            file = None if template.path.parent == BUILT_IN else str(template.path)
            if as_json:
                names = {"phase": phase, "project": project or None}
                say_json({**names, "sha256": template.sha256, "file": file})
            else:
                say(f"{phase:<10} {template.sha256[:12]}  {file or 'built in'}")


@prompt.command()
@click.argument("name", metavar="PHASE|VERSION")
@_project_option
@pass_workspace
def show(workspace: Workspace, name: str, project: str) -> None:
    """Print a phase's prompt, or any version that a call has used, by the start of its hash."""
    if name in PHASES:
        say(_in_force(workspace, name, project).text)
        return
    query = PromptTemplates.select(PromptTemplates.text)
    found = sql_store(workspace).db.column(query.where(PromptTemplates.sha256.startswith(name)))
    if len(found) != 1:
        raise ConfigError(
            f"{name!r} is not a phase ({', '.join(PHASES)}), nor one version that a call has used"
        )
    say(found[0])


@prompt.command()
@click.argument("phase", type=click.Choice(PHASES))
@_project_option
@pass_workspace
def override(workspace: Workspace, phase: str, project: str) -> None:
    """Copy a prompt into the workspace, to edit."""
    workspace.require()
    template, path = _in_force(workspace, phase, project), folder_of(workspace) / project
    if (path := path / f"{phase}.md").exists():
        raise ScoutError(f"{path} exists; edit it, or remove it to go back to the default")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(template.text + "\n", encoding="utf-8")
    say(f"Wrote {path}. Edit it, and the next scan will use it.")


def _in_force(workspace: Workspace, phase: str, project: str) -> Template:
    return template_for(workspace, phase, project and workspace.dossier(project).project)
