"""The commands with which a person gives `canonical_truth` verdicts, and the report on them."""

from collections.abc import Callable, Sequence

import click

from scout_core import Workspace, json_option, log, pass_workspace, say
from scout_paa.api import resolve_actor
from scout_paa_records.api import Report, prints_report

from .. import _report
from .._candidates import Candidate
from .._collecting import collect
from .._promotion import Promotion
from .candidates import of_project, projects_meant
from .showing import Line, actor_option, outcome, project_option, show

type Decide = Callable[[Promotion, int, str, str], Candidate]


def _verdict_command(decide: Decide, help: str) -> click.Command:
    @click.command(help=help)
    @click.argument(
        "ids", metavar="ID...", nargs=-1, required=True, type=click.IntRange(1, 2**63 - 1)
    )
    @click.option("--reason", type=Line(), help="Why, for the record.")
    @actor_option
    @json_option
    @pass_workspace
    def command(
        workspace: Workspace,
        ids: Sequence[int],
        reason: str | None,
        actor: str | None,
        as_json: bool,
    ) -> None:
        promotion, actor, statuses = Promotion(workspace), resolve_actor(actor), []
        for candidate in list(map(promotion.candidate, ids)):  # A wrong id stops them all.
            show(decided := decide(promotion, candidate.id, actor, reason or ""), as_json)
            statuses.append(decided.status)
        click.get_current_context().exit(1 if "inadmissible" in statuses else 0)

    return command


approve = _verdict_command(
    Promotion.approve, "Confirm that candidates are true. Each becomes its dossier's next version."
)
reject = _verdict_command(
    Promotion.reject,
    "Refuse candidates. One that was added at hotl is taken out again, and the task is demoted.",
)


@click.command()
@project_option
@actor_option
@pass_workspace
def review(workspace: Workspace, project: str | None, actor: str | None) -> None:
    """Collect new candidates, then ask about each one that waits. Each answer is saved at once."""
    promotion, actor = Promotion(workspace), resolve_actor(actor)
    for name in projects_meant(workspace, project):
        for each in collect(workspace, name):
            if not each.is_open:
                log.info("Candidate %s is inadmissible. %s", each.id, each.reason)
    waiting = [each for each in of_project(workspace, project) if each.is_open]
    for candidate in waiting:
        show(candidate)
        claim, dossier = candidate.claim, workspace.dossiers().get(candidate.project)
        if claim and claim.rewords and dossier and (fact := dossier.fact(claim.fact_id)):
            say(f"  which says: {fact.text}")
        choice = click.prompt(
            "Is it true, and fit for any reply? Yes (y), no (n), skip (s) or quit (q)",
            type=click.Choice(list("ynsq"), case_sensitive=False),
            show_choices=False,
        )
        if choice == "q":
            return
        if decide := {"y": promotion.approve, "n": promotion.reject}.get(choice):
            decided = decide(candidate.id, actor)
            say(f"{outcome(decided).capitalize()}. {decided.reason}".strip())
        say()
    if not waiting:
        say("No candidate waits for a verdict.")


@click.command()
@prints_report
def report(workspace: Workspace, scope: str | None) -> Report:
    """Report on the last 50 verdicts, and file an eligible or ineligible decision artifact.

    The exit status is 1 unless every criterion passes.
    """
    return _report.report(workspace, scope=scope)
