"""`scout project`."""

from typing import Any

import click
import yaml

from .._errors import ConfigError, ScoutError
from .._reading.structure import structure
from .._records.dossier import Dossier
from .._terminal import plural, say
from .._workspace import Workspace
from .options import pass_workspace

_ADVICE = """
# Scout drafts replies only from the facts here. docs/dossiers.md explains every key.
# facts:
#   - id: no-server
#     text: It runs inside your process, with no server.
#     questions: ["Is there a database that I can use without running a server?"]
"""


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
    order = ("project", "name", "description", "keywords", "weak_keywords")
    given = {key: keys[key] for key in (*order, *keys) if keys[key]}
    dossier = structure(given, Dossier, "project add")
    path = workspace.root / "dossiers" / f"{dossier.project}.yaml"
    if path.exists() or dossier.project in workspace.dossiers():
        raise ScoutError(f"the project {dossier.project!r} exists; edit its dossier instead")
    path.parent.mkdir(exist_ok=True)
    text = yaml.safe_dump(given, sort_keys=False, allow_unicode=True, width=100)
    if dossier.proposed_facts:
        path.write_text(text, encoding="utf-8")
        say(f"Wrote {path}.")
    else:
        path.write_text(text + _ADVICE, encoding="utf-8")
        say(f"Wrote {path}. Add facts to it, and Scout will draft replies from them.")
    scout = workspace.command
    say(f"Next: `{scout} source add PLUGIN` and `{scout} scan`, or `{scout} scan --from FILE`.")


@click.command()
@pass_workspace
def check(workspace: Workspace) -> None:
    """Check every dossier and scout.yaml, and name all that is wrong with them."""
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
        say(f"{path}: ok ({keywords}, {facts}, revision {dossier.revision[:12]})")
    if not files:
        say(f"There is no dossier yet. Add one with `{workspace.command} project add`.")
