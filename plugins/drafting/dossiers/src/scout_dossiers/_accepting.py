"""Moves proposed facts to a dossier's facts."""

from collections.abc import Collection
from typing import cast

from attrs import evolve

from scout_core import ConfigError, Dossier, ScoutError, Workspace
from scout_editor.api import edit_dossier

from . import Hooks


def accept_facts(
    workspace: Workspace,
    project: str,
    ids: Collection[str],
    *,
    drop: Collection[str] = (),
    revision: str | None = None,
) -> Dossier:
    """Accept some proposed facts and drop others. Pass the `revision` that the operator was shown,
    so that a fact which has been reworded since is not accepted unread."""

    def change(dossier: Dossier) -> Dossier:
        proposed = {fact.id: fact for fact in dossier.proposed_facts}
        if unknown := [id for id in (*ids, *drop) if id not in proposed]:
            known = ", ".join(proposed) or "none"
            raise ConfigError(f"no proposed fact has the id {unknown[0]!r} (proposed: {known})")
        if taken := [id for id in ids if dossier.fact(id)]:
            raise ScoutError(f"a fact already has the id {taken[0]!r}; rename one of the two")
        accepted = (fact for id, fact in proposed.items() if id in ids)
        left = (fact for id, fact in proposed.items() if id not in ids and id not in drop)
        return evolve(dossier, facts=(*dossier.facts, *accepted), proposed_facts=tuple(left))

    if ids:
        check_may_accept(workspace, project)
    return edit_dossier(workspace, project, change, revision=revision)


def check_may_accept(workspace: Workspace, project: str) -> None:
    cast(Hooks, workspace.hooks).scout_before_accept(workspace=workspace, project=project)
