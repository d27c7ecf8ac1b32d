"""`scout project`."""

from typing import Any

import click

from .._dossier_files import stray_files
from .._errors import ConfigError
from .._reading.structure import structure
from .._records.dossier import Dossier
from .._terminal import log, plural, say
from .._workspace import Workspace
from .options import pass_workspace


@click.group()
def project() -> None:
    """Add and check dossiers."""


@click.command()
@click.argument("project", metavar="SLUG")
@click.option("--description", help="What the project is, and which posts you want to see.")
@click.option("--keyword", "keywords", multiple=True, help="A word or phrase. Repeat for more.")
@click.option(
    "--weak-keyword",
    "weak_keywords",
    multiple=True,
    help="A keyword that also has another sense. Repeat for more.",
)
@click.option("--name", help="The name to show. [default: SLUG]")
@pass_workspace
def add(workspace: Workspace, /, **keys: Any) -> None:
    """Write a new dossier, dossiers/SLUG.yaml."""
    dossier = structure(
        {key: value for key, value in keys.items() if value}, Dossier, "project add"
    )
    advice = " Add facts to it, and Scout will draft replies from them."
    say(f"Wrote {workspace.add_dossier(dossier)}.{'' if dossier.proposed_facts else advice}")
    scout = workspace.command
    say(f"Next: `{scout} source add PLUGIN` and `{scout} scan`, or `{scout} scan --from FILE`.")


@click.command()
@pass_workspace
def check(workspace: Workspace) -> None:
    """Check every dossier and scout.yaml, and name all that is wrong with them."""
    for stray in stray_files(workspace.root / "dossiers"):
        log.warning("%s", stray)
    problems = []
    for read in (lambda: workspace.config, workspace.dossier_files):
        try:
            read()
        except ConfigError as error:
            problems.append(str(error))
    if problems:
        raise ConfigError("\n".join(problems))
    files = workspace.dossier_files()
    for path, dossier in files.items():
        keywords = plural(len(dossier.keywords + dossier.weak_keywords), "keyword")
        facts = plural(len(dossier.facts), "fact")
        if dossier.proposed_facts:
            facts += f", {plural(len(dossier.proposed_facts), 'proposed fact')}"
        say(f"{path}: ok ({keywords}, {facts}, revision {dossier.revision[:12]})")
    if not files:
        say(f"There is no dossier yet. Add one with `{workspace.command} project add`.")
