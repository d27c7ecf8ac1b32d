"""`scout project accept`."""

import io
import shutil
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import click
from attrs import evolve
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from scout_core import (
    ConfigError,
    Dossier,
    Fact,
    ScoutError,
    Workspace,
    pass_workspace,
    plural,
    read_yaml,
    say,
    structure,
)


@click.command()
@click.argument("project", metavar="SLUG")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Accept every proposed fact.")
@pass_workspace
def accept(workspace: Workspace, project: str, ids: Sequence[str], everything: bool) -> None:
    """Move proposed facts to the dossier's facts, so that drafts may use them.

    With no ID, ask about each one.
    """
    dossier = workspace.dossier(project)
    path = next(path for path, each in workspace.dossier_files().items() if each == dossier)
    proposed = {fact.id: fact for fact in dossier.proposed_facts}
    if unknown := [id for id in ids if id not in proposed]:
        known = ", ".join(proposed) or "none"
        raise ConfigError(f"{path}: no proposed fact has the id {unknown[0]!r} (proposed: {known})")
    accepted, dropped = (set(ids or proposed), set()) if ids or everything else _ask(dossier)
    if taken := [id for id in accepted if dossier.fact(id)]:
        raise ScoutError(f"{path}: a fact already has the id {min(taken)!r}; rename one of the two")
    left = tuple(fact for id, fact in proposed.items() if id not in accepted | dropped)
    if accepted or dropped:
        facts: tuple[Fact, ...] = tuple(fact for id, fact in proposed.items() if id in accepted)
        expected = evolve(dossier, facts=dossier.facts + facts, proposed_facts=left)
        _rewrite(path, accepted, dropped, expected)
    say(f"Accepted {plural(len(accepted), 'fact')}; {len(left):,} still proposed.")


def _ask(dossier: Dossier) -> tuple[set[str], set[str]]:
    chosen: dict[str, set[str]] = {"y": set(), "n": set(), "s": set()}
    for fact in dossier.proposed_facts:
        say(f"\n{fact.text}\n  id: {fact.id}\n  from: {fact.source}")
        choice = click.prompt(
            "Accept it (y), drop it (n), skip it (s), or save and quit (q)?",
            type=click.Choice([*chosen, "q"], case_sensitive=False),
            show_choices=False,
        )
        if choice == "q":
            break
        chosen[choice].add(fact.id)
    return chosen["y"], chosen["n"]


def _rewrite(
    path: Path, accepted: Collection[str], dropped: Collection[str], expected: Dossier
) -> None:
    """Keep the file's comments and quoting, and replace it only with one that reads as expected."""
    path = path.resolve()
    edited = path.with_name(f".{path.name}.new")
    try:
        edited.write_text(_moved(path.read_bytes(), accepted, dropped), encoding="utf-8")
        if structure(read_yaml(edited), Dossier, path) != expected:
            raise ValueError("it would have changed in other ways")
        shutil.copymode(path, edited)
        edited.replace(path)
    except (YAMLError, LookupError, AttributeError, TypeError, ValueError) as error:
        raise ScoutError(
            f"{path}: left as it is, since Scout cannot rewrite it safely. "
            "Move the facts from proposed_facts to facts by hand."
        ) from error
    finally:
        edited.unlink(missing_ok=True)


def _moved(content: bytes, accepted: Collection[str], dropped: Collection[str]) -> str:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, sys.maxsize  # Its folding leaves trailing spaces.
    document: Any = yaml.load(content)
    proposed = document["proposed_facts"]
    if accepted and document.get("facts") is None:
        document.insert(list(document).index("proposed_facts"), "facts", [])
    for fact in list(proposed):
        if str(fact["id"]) in accepted:
            document["facts"].append(fact)
        if str(fact["id"]) in (*accepted, *dropped):
            proposed.remove(fact)
    if not proposed:
        del document["proposed_facts"]
    yaml.dump(document, text := io.StringIO())
    return text.getvalue()
