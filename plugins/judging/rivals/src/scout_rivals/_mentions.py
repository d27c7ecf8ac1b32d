"""Counts the posts that name each rival. Nothing of a post is kept but its date and a hash."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from peewee import TextField, fn

from scout_core import Case, Workspace
from scout_store_sql.api import Id, Instant, Schema, Table, fingerprint, sql_store

_KEPT = timedelta(days=400)


class RivalMentions(Table):
    id = Id()
    project = TextField()
    rival = TextField()
    """In lower case, so that a change of spelling in the dossier loses nothing."""
    fingerprint = TextField()
    """By this, a post that is read again is not counted again."""
    written_at = Instant()
    counted_at = Instant(index=True)

    class Meta:
        indexes = (
            (("fingerprint", "project", "rival"), True),
            (("project", "written_at"), False),
        )


def schema(_: Workspace) -> Schema:
    return Schema([RivalMentions])


def add(workspace: Workspace, cases: Sequence[Case]) -> None:
    db, table, now = sql_store(workspace).db, RivalMentions, workspace.now()
    written = {
        (fingerprint(post.platform, post.id), dossier.project, rival.casefold()): post.created_at
        for post, dossier, hits in ((case.post, case.dossier, case.hits) for case in cases)
        if not (hits.excluded or dossier.mutes(post) or dossier.is_from_team(post))
        for rival in hits.rivals
    }
    query = table.select(table.fingerprint, table.project, table.rival)
    known = set(db.rows_in(query, table.fingerprint, {key for key, _, _ in written}))
    rows = [
        dict(zip(("fingerprint", "project", "rival"), mention, strict=True))
        | {"written_at": min(at or now, now), "counted_at": now}
        for mention, at in written.items()
        if mention not in known
    ]
    db.insert_many(table, rows)
    db.execute(table.delete().where(table.counted_at < now - _KEPT))


def count(workspace: Workspace, project: str, since: datetime, until: datetime) -> dict[str, int]:
    table, dossier = RivalMentions, sql_store(workspace).dossiers().get(project)
    query = (
        table.select(table.rival, fn.COUNT(table.id))
        .where(table.project == project, table.written_at >= since, table.written_at < until)
        .group_by(table.rival)
    )
    counts = dict(sql_store(workspace).db.rows(query))
    rivals = dossier.rivals if dossier else ()
    return {rival.text: counts.get(rival.text.casefold(), 0) for rival in rivals}


def rename(workspace: Workspace, old: str, new: str) -> None:
    db, table, twin = sql_store(workspace).db, RivalMentions, RivalMentions.alias()
    same = (twin.fingerprint == table.fingerprint) & (twin.rival == table.rival)
    repeated = table.select(table.id).join(twin, on=same & (twin.project == new))
    db.execute_in(table.delete(), table.id, db.column(repeated.where(table.project == old)))
    db.execute(table.update(project=new).where(table.project == old))
