"""The commands that look at grades and change how they are used."""

import json

import click

from scout_core import ScoutError, Workspace, json_option, pass_workspace, plural, say, say_json

from .. import _model_grades, _reading
from .._explain import describe, summary
from .._phrasings import Phrasing, offered_phrasings
from .._records import stamp
from .._writer import state_manager
from .options import evaluation_argument, grader_option, project_option

_ROWS_SHOWN = 20


@click.command("list")
@project_option
@click.option(
    "--limit",
    metavar="N",
    type=click.IntRange(min=0),
    help=f"At most this many. [default: {_ROWS_SHOWN}, or all with --json]",
)
@json_option
@pass_workspace
def list_(workspace: Workspace, project: str | None, limit: int | None, as_json: bool) -> None:
    """List grades, newest first, each with the reason if it is not used."""
    grades = _reading.all_grades(workspace, project)[::-1]
    shown = grades[: _ROWS_SHOWN if limit is None and not as_json else limit]
    if as_json:
        for graded in shown:
            say_json(graded.as_json())
        return
    for graded in shown:
        where = f"#{graded.row['evaluation_id']} {graded.subject.project if graded.subject else ''}"
        unused = f" [not used: {graded.exclusion}]" if graded.exclusion else ""
        say(f"{where}  {' '.join(summary(graded).split())[:200]}{unused}")
    if not grades:
        say(f"No grades yet. Run `{workspace.command} grade`.")
    elif len(shown) < len(grades):
        say(f"Showing {len(shown):,} of {len(grades):,}. Use --limit for more.")
    if by_models := _model_grades.listing(workspace, project):
        say(f"\nModels gave {plural(len(by_models), 'grade')}, which Scout uses for nothing:")
        for line in by_models[: _ROWS_SHOWN if limit is None else limit]:
            say(line)


@click.command()
@evaluation_argument
@json_option
@pass_workspace
def history(workspace: Workspace, evaluation_id: int, as_json: bool) -> None:
    """Show every revision of the grade of evaluation ID, oldest first."""
    if not (revisions := _reading.history(workspace, evaluation_id)):
        raise ScoutError(f"evaluation {evaluation_id} has no grade")
    for each in revisions:
        if as_json:
            how = {"action": each.action, "source": each.source, "actor": each.actor}
            say_json(each.graded.as_json() | how | {"recorded_at": stamp(each.recorded_at)})
        else:
            say(f"{each.graded.revision}. {' '.join(describe(each).split())}")


@click.command()
@evaluation_argument
@grader_option
@pass_workspace
def undo(workspace: Workspace, evaluation_id: int, grader: str | None) -> None:
    """Bring back the grade that evaluation ID had before, or put it back in the queue."""
    graded = state_manager(workspace).undo(evaluation_id, source="cli", grader=grader)
    say(f"Revision {graded.revision}: {summary(graded)}")


@click.command()
@evaluation_argument
@click.option("--reason", required=True, help="Why it should not be used.")
@grader_option
@pass_workspace
def exclude(workspace: Workspace, evaluation_id: int, reason: str, grader: str | None) -> None:
    """Keep the grade of evaluation ID out of prompts, learning, figures and `grade export`."""
    state_manager(workspace).override(evaluation_id, "exclude", reason, actor=grader)
    say(f"Excluded from the next scan on. `{workspace.command} grade restore ID` lifts that.")


@click.command()
@evaluation_argument
@grader_option
@pass_workspace
def restore(workspace: Workspace, evaluation_id: int, grader: str | None) -> None:
    """Lift the exclusion of the grade of evaluation ID. The other rules still apply to it."""
    state_manager(workspace).override(evaluation_id, "auto", actor=grader)
    still = _reading.grades_of(workspace, [evaluation_id])[evaluation_id].exclusion
    say(f"Restored, but still not used: {still}." if still else "Restored.")


@click.command()
@project_option
@json_option
@pass_workspace
def phrasings(workspace: Workspace, project: str | None, as_json: bool) -> None:
    """List what your corrections say that the dossier does not. Nothing is adopted for you."""
    offers = offered_phrasings(workspace, project)
    for offer in offers:
        if as_json:
            say_json({name: getattr(offer, name) for name in Phrasing.__match_args__})
        else:
            show_phrasing(offer)
    if not offers and not as_json:
        say("No correction has anything new to offer.")


def show_phrasing(offer: Phrasing) -> None:
    place = (
        f"the safe_phrasings of the fact {offer.fact_id}"
        if offer.fact_id
        else "a fact's safe_phrasings, or as a new fact,"
    )
    say(f"Drafts can use your correction of #{offer.evaluation_id} only if you adopt it. To do so,")
    say(f"add it to {place} in the dossier of {offer.project}:")
    say(f"  - {json.dumps(offer.text, ensure_ascii=False)}")
