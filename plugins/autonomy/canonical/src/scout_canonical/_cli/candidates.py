"""`scout canonical`, and the commands that make and list candidates."""

from collections.abc import Sequence
from pathlib import Path

import click
from attrs import evolve

from scout_core import Fact, Workspace, json_option, log, pass_workspace, plural
from scout_dossiers.api import fact_id, propose_dossier
from scout_paa.api import resolve_actor

from .. import _collecting
from .._candidates import Candidate, read_candidates
from .._claims import Claim
from .._promotion import Promotion
from .._tables import belongs_to
from .showing import Line, actor_option, project_option, show


@click.group()
def canonical() -> None:
    """Add verified facts and phrasings to dossiers.

    A candidate passes a check of its form, then a person's verdict on its truth, and becomes the
    dossier's next version. `scout paa activate canonical_promotion` enables this.
    """


@click.command()
@click.argument("project")
@click.argument("text", type=Line())
@click.option("--rewords", metavar="FACT", type=Line(), help="It is a phrasing of this fact.")
@click.option("--id", metavar="ID", type=Line(), help="A new fact's id. [default: its first words]")
@click.option("--question", "questions", multiple=True, type=Line(), help="One that it answers.")
@click.option("--resource", "resources", metavar="ID", multiple=True, type=Line(), help="Its link.")
@click.option("--source", type=Line(), help="Where it can be checked. [default: your name]")
@actor_option
@json_option
@pass_workspace
def propose(
    workspace: Workspace,
    project: str,
    text: str,
    rewords: str | None,
    id: str | None,
    questions: tuple[str, ...],
    resources: tuple[str, ...],
    source: str | None,
    actor: str | None,
    as_json: bool,
) -> None:
    """Offer a fact, or a phrasing of one. The exit status is 1 if it is inadmissible."""
    if rewords and (id or questions or resources):
        raise click.UsageError("--id, --question and --resource are for a new fact, not --rewords")
    actor = resolve_actor(actor)
    taken = _collecting.ids_in_use(workspace.dossier(project), of_project(workspace, project))
    claim = Claim(
        fact_id=rewords or id or fact_id(text, taken),
        text=text,
        rewords=bool(rewords),
        questions=questions,
        resources=resources,
        source=source or actor,
    )
    show(candidate := Promotion(workspace).propose(project, claim, "operator", actor), as_json)
    if not candidate.is_open:
        click.get_current_context().exit(1)
    log.info("If it is true: %s canonical approve %s", workspace.command, candidate.id)


@click.command()
@project_option
@click.option(
    "--readme",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Also take this README's sentences.",
)
@json_option
@pass_workspace
def collect(workspace: Workspace, project: str | None, readme: Path | None, as_json: bool) -> None:
    """Make candidates of graded corrections and of `proposed_facts`. Each is taken once."""
    projects, count = projects_meant(workspace, project), 0
    if readme and len(projects) != 1:
        raise click.UsageError("say which project the README is of, with --project")
    for name in projects:
        facts = _facts_in(workspace, name, readme) if readme else ()
        for each in _collecting.collect(workspace, name, facts):
            show(each, as_json)
            count += 1
    advice = f" Next: {workspace.command} canonical review" * bool(count)
    log.info("Collected %s.%s", plural(count, "new candidate"), advice)


@click.command()
@project_option
@click.option("--all", "everything", is_flag=True, help="Also those that are settled.")
@json_option
@pass_workspace
def list_(workspace: Workspace, project: str | None, everything: bool, as_json: bool) -> None:
    """List the candidates that wait for a verdict, oldest first."""
    listed = [each for each in of_project(workspace, project) if everything or each.is_open]
    for each in listed:
        show(each, as_json)
    if not listed:
        log.info("No candidate waits. `%s canonical collect` looks for some.", workspace.command)


def _facts_in(workspace: Workspace, project: str, readme: Path) -> list[Fact]:
    """They have no ids yet, since the dossier and other candidates may hold the obvious ones."""
    proposed = propose_dossier(workspace, project, path=readme, use_model=False)
    return [evolve(fact, id="") for fact in proposed.proposed_facts]


def projects_meant(workspace: Workspace, project: str | None) -> Sequence[str]:
    return [workspace.dossier(project).project] if project else list(workspace.dossiers())


def of_project(workspace: Workspace, project: str | None) -> list[Candidate]:
    if project is None:
        return read_candidates(workspace)
    workspace.dossier(project)
    return read_candidates(workspace, belongs_to(project))
