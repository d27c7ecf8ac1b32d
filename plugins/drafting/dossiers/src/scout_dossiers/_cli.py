"""`scout project accept`, and the option `--from` of `scout project add`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from scout_core import Dossier, ScoutError, Workspace, pass_workspace, plural, say, unstructure

from ._accepting import accept_facts, check_may_accept
from ._proposing import propose_dossier


@click.command()
@click.argument("project", metavar="SLUG")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Accept every proposed fact.")
@pass_workspace
def accept(workspace: Workspace, project: str, ids: Sequence[str], everything: bool) -> None:
    """Move proposed facts to the dossier's facts, so that drafts may use them.

    With no ID, ask about each one.
    """
    before = workspace.dossier(project)
    check_may_accept(workspace, project)
    proposed = [fact.id for fact in before.proposed_facts]
    accepted, dropped = (ids or proposed, []) if ids or everything else _ask(before)
    after = accept_facts(workspace, project, accepted, drop=dropped, revision=before.revision)
    count = plural(len(after.facts) - len(before.facts), "fact")
    say(f"Accepted {count}; {len(after.proposed_facts):,} still proposed.")


def _ask(dossier: Dossier) -> tuple[list[str], list[str]]:
    chosen: dict[str, list[str]] = {"y": [], "n": [], "s": []}
    for fact in dossier.proposed_facts:
        say(f"\n{fact.text}\n  id: {fact.id}\n  from: {fact.source}")
        choice = click.prompt(
            "Accept it (y), drop it (n), skip it (s), or save and quit (q)?",
            type=click.Choice([*chosen, "q"], case_sensitive=False),
            show_choices=False,
        )
        if choice == "q":
            break
        chosen[choice].append(fact.id)
    return chosen["y"], chosen["n"]


def add_from_option(command: click.Command) -> None:
    add: Any = command.callback

    def callback(source: Path | None, no_model: bool, **keys: Any) -> None:
        if source is None:
            add(**keys)
            return
        workspace: Workspace = click.get_current_context().obj
        if keys["project"] in workspace.dossiers():  # This comes before any model is paid.
            raise ScoutError(f"the project {keys['project']!r} exists; edit its dossier instead")
        given = {key: value for key, value in keys.items() if value}
        dossier = propose_dossier(
            workspace,
            keys["project"],
            path=source,
            description=given.get("description", ""),
            use_model=not no_model,
        )
        offered = unstructure(dossier)
        if "weak_keywords" in given:  # A name that is given as weak must not stay strong too.
            weak = {each.casefold() for each in given["weak_keywords"]}
            offered["keywords"] = [
                k for k in offered["keywords"] if k["text"].casefold() not in weak
            ]
        add(**offered | given)
        _describe(workspace, workspace.dossier(dossier.project))

    command.params += [
        click.Option(
            ["--from", "source"],
            metavar="PATH",
            type=click.Path(exists=True, path_type=Path),
            help="Propose a description, keywords and facts from a README or a project's folder.",
        ),
        click.Option(
            ["--no-model"],
            is_flag=True,
            help="With --from, take the README's own sentences, even if a model is configured.",
        ),
    ]
    command.callback = callback


def _describe(workspace: Workspace, dossier: Dossier) -> None:
    keywords = ", ".join(each.text for each in dossier.keywords + dossier.weak_keywords)
    say(f"\nCheck what was taken for {dossier.title}:")
    say(f"  description: {dossier.description}\n  keywords: {keywords}")
    for docs in dossier.docs:
        say(f"  docs: {docs.path}" + (f", published at {docs.url}" if docs.url else ""))
    if dossier.proposed_facts:
        say(
            f"It proposes {plural(len(dossier.proposed_facts), 'fact')}, which no draft uses until "
            f"you accept them: `{workspace.command} project accept {dossier.project}`."
        )
