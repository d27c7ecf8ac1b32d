"""What the commands share."""

from typing import Any

import click

from scout_core import printable, say, say_json

from .._candidates import Candidate

_MOST_CHARACTERS = 2000

actor_option = click.option(
    "--actor", metavar="NAME", help="The name to record. [default: SCOUT_PAA_ACTOR, or your login]"
)
project_option = click.option("--project", metavar="P", help="Only this project.")


class Line(click.ParamType[str]):
    """One line of text that is fit to keep in a dossier."""

    name = "text"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if not (line := " ".join(value.split())):
            self.fail("it is blank", param, ctx)
        if len(line) > _MOST_CHARACTERS:
            self.fail(f"it is longer than the limit of {_MOST_CHARACTERS:,} characters", param, ctx)
        if printable(line) != line:
            self.fail("it has a control character, or is not UTF-8", param, ctx)
        return line


def show(candidate: Candidate, as_json: bool = False) -> None:
    if as_json:
        say_json(candidate.as_json())
        return
    say(f"Candidate {candidate.id}, for {candidate.project}: {outcome(candidate)}")
    if claim := candidate.claim:
        kind = "a phrasing of" if claim.rewords else "the new fact"
        say(f"  {claim.text}\n  as {kind} {claim.fact_id!r}, from {claim.source}")
        for question in claim.questions:
            say(f"  to answer: {question}")
    if candidate.reason:
        say(f"  {candidate.reason}")


def outcome(candidate: Candidate) -> str:
    words = {"waiting": "waits for a verdict", "added": "added, and waits for a verdict"}
    status = words.get(candidate.status, candidate.status)
    if not candidate.changes:
        return status
    last = candidate.changes[-1]
    return f"{status} ({'in' if last.added else 'taken out of'} version {last.version})"
