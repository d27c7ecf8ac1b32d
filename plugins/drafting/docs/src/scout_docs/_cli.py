"""`scout answer` and `scout docs`."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import wraps
from itertools import tee
from typing import Any

import click

from scout_core import (
    ConfigError,
    Fetch,
    Post,
    SourceSettings,
    Workspace,
    json_option,
    kinds,
    log,
    pass_workspace,
    say,
    say_json,
)

from . import _answering
from ._records import Answer, outlook
from ._status import drop_unnamed, statuses

_WIDTH = 96


@click.command()
@click.argument("project")
@click.argument("text", required=False)
@click.option(
    "--from",
    "file",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    help="Answer each post of this file, which is read as `scan --from` reads one.",
)
@json_option
@pass_workspace
def answer(
    workspace: Workspace, project: str, text: str | None, file: str | None, as_json: bool
) -> None:
    """Find up to three passages of a project's docs that answer a question, best first.

    The question is not stored. No draft uses a passage until you make it a fact.
    """
    if bool(text and text.strip()) == bool(file):
        raise click.UsageError("give either a question, in quotes, or --from FILE")
    skipped: list[str] = []
    try:
        asked = _posts_in(workspace, file, skipped) if file else iter([Post(text=text or "")])
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="TEXT") from error
    posts, questions = tee(asked)
    answers = _answering.answer(workspace, project, questions)
    for post, found in zip(posts, answers, strict=True):
        if as_json:
            say_json(found.row())
        else:
            _show(found, post if file else None)
    found_at = statuses(workspace, workspace.dossier(project))
    for status in (each for each in found_at if each.skipped):
        log.warning("%s: %s", status.name, status.skips)
    click.get_current_context().exit(3 if skipped or any(s.problem for s in found_at) else 0)


def _posts_in(workspace: Workspace, file: str, skipped: list[str]) -> Iterator[Post]:
    source = workspace.build(kinds.SOURCE, "file", SourceSettings(plugin="file", url=file))
    for batch in source.fetch(Fetch(dossiers=(), since=workspace.now())):
        for message in batch.skipped:
            log.warning("skipped %s", message)
        skipped += batch.skipped
        yield from batch.posts


def _show(found: Answer, post: Post | None) -> None:
    if post:
        say(textwrap.shorten(f"{post.id}: {post.text[: 2 * _WIDTH]}", _WIDTH, placeholder="…"))
    say(f"From the docs: {outlook(found)}.\n")
    for number, each in enumerate(found.passages, 1):
        say(f"{number}. {each.title}\n   {each.url or each.source}")
        for line in each.text.splitlines():
            # Every line is indented, so that none can pass for one of Scout's.
            say(textwrap.indent(textwrap.fill(line, _WIDTH - 6, break_long_words=False), " " * 6))
        say()


@click.group()
def docs() -> None:
    """Read the projects' docs, and keep their facts in step."""


@click.command()
@click.option("--project", metavar="P", help="Only this project.")
@json_option
@pass_workspace
def read(workspace: Workspace, project: str | None, as_json: bool) -> None:
    """Read the pages that have changed, and say which were skipped.

    A scan does this too, but asks a site only once a day.
    """
    from ._indexing import refresh

    dossiers = workspace.dossiers().values()
    drop_unnamed(workspace, dossiers)
    chosen = [workspace.dossier(project)] if project else dossiers
    if not any(each.docs for each in chosen):
        raise ConfigError(f"no dossier names docs. {_answering.HOW_TO_NAME_DOCS}")
    failed = False
    for dossier in chosen:
        refresh(workspace, dossier, sites_now=True)
        for status in statuses(workspace, dossier):
            failed |= bool(status.problem)
            if as_json:
                say_json(status.row())
                continue
            say(f"{status.project}: {status.name}: {status}")
            for source, problem in status.skipped.items():
                say(f"  skipped {source}, since {problem}")
    click.get_current_context().exit(3 if failed else 0)


@click.command()
@click.argument("project")
@click.argument("facts", metavar="FACT...", nargs=-1, required=True)
@pass_workspace
def confirm(workspace: Workspace, project: str, facts: Sequence[str]) -> None:
    """Say that facts still hold, though the passages that they came from have changed."""
    from ._citations import confirm

    for id in facts:
        confirm(workspace, project, id, ask_sites=True)
        say(f"Confirmed {id!r}.")


def check_docs_too(command: click.Command) -> None:
    check: Any = command.callback

    @wraps(check)
    def with_docs(**options: Any) -> None:
        from ._reporting import findings

        check(**options)
        workspace: Workspace = click.get_current_context().obj
        errors = []
        for path, dossier in workspace.dossier_files().items():
            for each in findings(workspace, dossier, ask_sites=True):
                if each.outcome == "error":
                    errors.append(f"{path}: docs: {each.message}")
                else:
                    say(f"{path}: {'docs' if each.outcome == 'ok' else 'warning'}: {each.message}")
        if errors:
            raise ConfigError("\n".join(errors))

    command.callback = with_docs
