"""`scout project rename`.

Evaluations are never changed, so each keeps the name that it was recorded under. It is the row of
its post and project, in `Candidates`, that takes the new name.
"""

from itertools import batched
from typing import Any, cast

import click
from attrs import evolve

from scout_core import Row, ScoutError, Workspace, log, pass_workspace, plural, say
from scout_editor.api import edit_config, edit_dossier
from scout_store_sql.api import Database, sql_store, tables

from . import Hooks

Answers, Candidates = tables.Answers, tables.Candidates
Projects, PrunedCounts = tables.Projects, tables.PrunedCounts

_IN_TRANSIT = ""
"""No project has this name. Rows hold it for a moment, while two projects exchange them."""


@click.command()
@click.argument("old")
@click.argument("new")
@pass_workspace
def rename(workspace: Workspace, old: str, new: str) -> None:
    """Rename the project OLD to NEW, in its dossier, in scout.yaml and in the store.

    Its posts, grades and done marks follow. If you have already changed the name in the dossier,
    this brings them back, even after further scans.
    """
    db, files = sql_store(workspace).db, workspace.dossier_files()
    paths = {dossier.project: path for path, dossier in files.items()}
    _check(workspace, db, old, new)
    # The files go first. If this is then cut short, running it again finishes the work.
    if old in paths:
        edit_dossier(workspace, old, lambda dossier: evolve(dossier, project=new))
        if paths[old].stem == old and not paths[old].with_stem(new).exists():
            paths[old].rename(paths[old].with_stem(new))
    if (workspace.root / "scout.yaml").exists():
        edit_config(workspace, lambda settings: _rename_in(settings, old, new))
    with db.transaction():
        moved, repeated = _move(workspace, db, old, new)
        hooks = cast(Hooks, workspace.hooks)
        warnings = hooks.scout_project_renamed(workspace=workspace, old=old, new=new)
    say(f"Renamed {old} to {new}, with its {plural(moved, 'post')} and their grades.")
    if repeated:
        say(f"Both names had {plural(repeated, 'post')}. The spare copies stay archived as {old}.")
    for warning in warnings:
        log.warning("%s", warning)


def _check(workspace: Workspace, db: Database, old: str, new: str) -> None:
    dossiers = workspace.dossiers()
    stored = db.column(Projects.select(Projects.name))
    if old in dossiers:
        if new in dossiers or db.first(Candidates.select().where(Candidates.project == new)):
            raise ScoutError(f"there is, or has been, a project named {new!r}; choose another name")
    elif old not in stored:
        workspace.dossier(old)  # This raises the error that lists the projects.
    elif new not in dossiers:
        raise ScoutError(f"{old} is archived, and no dossier is named {new!r} to take its posts")


def _rename_in(settings: Any, old: str, new: str) -> None:
    """Sources and notifiers say which projects they serve, in a list named `projects`."""
    if isinstance(settings, dict):
        if isinstance(names := settings.get("projects"), list):
            names[:] = dict.fromkeys(new if name == old else name for name in names)
        settings = list(settings.values())
    for each in settings if isinstance(settings, list) else ():
        _rename_in(each, old, new)


def _move(workspace: Workspace, db: Database, old: str, new: str) -> tuple[int, int]:
    """Return how many posts the old name had, and how many of those the new one had too."""
    total = db.count(Candidates.select().where(Candidates.project == old))
    twin = Candidates.alias()
    pairs = db.rows(
        Candidates.select(Candidates.id, twin.id.alias("twin_id"))
        .join(twin, on=(twin.post_key == Candidates.post_key) & (twin.project == new))
        .where(Candidates.project == old)
    )
    marked = _marked(workspace, [id for pair in pairs for id in pair])
    spare = [id if twin_id in marked and id not in marked else twin_id for id, twin_id in pairs]
    db.execute_in(Candidates.update(project=_IN_TRANSIT), Candidates.id, spare)
    db.execute(Candidates.update(project=new).where(Candidates.project == old))
    db.execute_in(Candidates.update(project=old), Candidates.id, spare)

    answered = Answers.select(Answers.fingerprint).where(Answers.project == new)
    unknown = Answers.fingerprint.not_in(answered)
    db.execute(Answers.update(project=new).where(Answers.project == old, unknown))
    db.execute(PrunedCounts.update(project=new).where(PrunedCounts.project == old))
    if db.first(Projects.select().where(Projects.name == new)) is None:
        db.execute(Projects.update(name=new).where(Projects.name == old))
    elif spare:
        db.execute(Projects.update(archived=True).where(Projects.name == old))
    else:
        db.execute(Projects.delete().where(Projects.name == old))
    db.execute(Projects.update(archived=False).where(Projects.name == new))
    return total, len(spare)


def _marked(workspace: Workspace, candidate_ids: list[int]) -> set[int]:
    """Those of the candidates that an operator has graded or marked as done."""
    rows: list[Row] = []
    for some in batched(candidate_ids, 500):
        ids = [each.evaluation_id for each in workspace.store.candidates(some)]
        rows += workspace.reader.rows(workspace.store.evaluations(list(filter(None, ids))))
    return {
        row.evaluation.candidate_id for row in rows if row.done or row.graded_relevant is not None
    }
