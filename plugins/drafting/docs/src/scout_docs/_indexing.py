"""Brings the stored pages up to date. It commits as it goes, so a kill loses a few pages' work."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime, timedelta
from itertools import batched
from typing import Any

from attrs import frozen

from scout_core import Docs, Dossier, Workspace, log, plural, progress, sha256
from scout_facts.api import embedder_for_facts
from scout_store_sql.api import sql_store

from ._encoding import HALF, columns, embedded_texts, model_of, stored_passages, vectors_by_text
from ._folder import Folder
from ._formats import Unreadable, read_page
from ._links import is_repository
from ._origins import Content, Origin, Page, Unavailable, name_of
from ._passages import Passage
from ._tables import DocsOrigins, DocsPages, pages_of

_PAGES_A_COMMIT = 16
_SITE_IS_FRESH_FOR = timedelta(days=1)
_SITE_IS_RETRIED_AFTER = timedelta(hours=1)
_NAMED = 10


@frozen
class _Read:
    page: Page
    stamp: str
    digest: str = ""
    passages: Sequence[Passage] = ()
    problem: str = ""


@contextmanager
def opened(workspace: Workspace, docs: Docs) -> Iterator[Origin]:
    if docs.path:
        yield Folder(docs, workspace.root)
        return
    from ._site import Site

    with closing(Site(docs)) as site:
        yield site


def passages_of(page: Page, content: Content) -> list[Passage]:
    return read_page(content.body, content.format, on_github=is_repository(page.url))


def refresh(workspace: Workspace, dossier: Dossier, *, sites_now: bool = False) -> int:
    """Read what has changed, and return how many pages that was. A site is asked once a day."""
    db, names = sql_store(workspace).db, {name_of(docs): docs for docs in dossier.docs}
    mine = DocsOrigins.select().where(DocsOrigins.project == dossier.project)
    with _only_reader(workspace, dossier.project):
        origins = {row.name: row for row in db.rows(mine)}
        return sum(
            _Refresh(workspace, dossier.project, docs, sites_now).run(origins.get(name))
            for name, docs in names.items()
        )


@contextmanager
def _only_reader(workspace: Workspace, project: str) -> Iterator[None]:
    """A second thread or process waits for the first, and then finds little left to read."""
    from filelock import FileLock, Timeout  # It imports asyncio, which is slow.

    with ExitStack() as held:
        with suppress(OSError):  # Where no lock can be made, reading twice only costs time.
            lock = FileLock(workspace.root / ".scout" / f"docs-{project}.lock")
            try:
                held.enter_context(lock.acquire(blocking=False))
            except Timeout:
                log.info("Waiting for the docs of %s, which are being read already.", project)
                held.enter_context(lock.acquire())
        yield


class _Refresh:
    def __init__(self, workspace: Workspace, project: str, docs: Docs, now: bool) -> None:
        self._workspace, self._db = workspace, sql_store(workspace).db
        self._project, self._docs, self._name, self._now = project, docs, name_of(docs), now
        self._embedder = embedder_for_facts(workspace)
        self._model = model_of(self._embedder)
        self._changed = 0

    def run(self, before: Any) -> int:
        now, is_site = self._workspace.now(), not self._docs.path
        if before is None:  # First, so that no page is ever stored without it.
            self._note("", None)
        if self._now or not (before and before.due_at and before.due_at > now):
            try:
                with opened(self._workspace, self._docs) as origin:
                    self._read_changes(origin)
                problem, due_at = "", now + _SITE_IS_FRESH_FOR
            except Unavailable as error:
                log.warning("%s: %s", self._name, error)
                problem, due_at = str(error), now + _SITE_IS_RETRIED_AFTER
            if is_site or problem != (before.problem if before else ""):
                self._note(problem, due_at if is_site else None)
        self._embed_the_rest()
        return self._changed

    def _note(self, problem: str, due_at: datetime | None) -> None:
        table, key = DocsOrigins, {"project": self._project, "name": self._name}
        with self._db.transaction():
            same = (table.project == self._project) & (table.name == self._name)
            self._db.execute(table.delete().where(same))
            self._db.insert(table, **key, problem=problem, due_at=due_at)

    def _read_changes(self, origin: Origin) -> None:
        table, pages = DocsPages, origin.pages()
        fields = (table.id, table.source, table.url, table.stamp, table.checked_at)
        query = table.select(*fields, table.digest, table.problem)
        stored = {
            r.source: r for r in self._db.rows(query.where(pages_of(self._project, self._name)))
        }
        if gone := [row.id for source, row in stored.items() if source not in pages]:
            self._db.execute_in(table.delete(), table.id, gone)
        if not (due := [p for p in pages.values() if self._is_due(p, stored.get(p.source))]):
            return
        with progress(f"Reading {self._name}", len(due)) as advance:
            for some in batched(due, _PAGES_A_COMMIT):
                self._read_some(origin, some, stored)
                advance(len(some))
        if isinstance(origin, Folder) and origin.other_files and not stored:
            others = origin.other_files
            named = ", ".join(others[:_NAMED]) + ", …" * (len(others) > _NAMED)
            count = plural(len(others), "file")
            log.info("%s: skipped %s in other formats: %s", self._name, count, named)

    def _is_due(self, page: Page, row: Any) -> bool:
        if row is None or row.url != page.url:
            return True
        if self._docs.path:
            return not page.stamp or page.stamp != row.stamp
        return self._now or row.checked_at + _SITE_IS_FRESH_FOR <= self._workspace.now()

    def _read_some(self, origin: Origin, pages: Sequence[Page], stored: Mapping[str, Any]) -> None:
        changed, same = [], []
        for page in pages:
            row = stored.get(page.source)
            read = _read(origin, page, row)
            if row and (read.digest, read.problem) == (row.digest, row.problem):
                same.append(
                    {"id": row.id, "stamp": read.stamp, "checked_at": self._workspace.now()}
                )
                continue
            changed.append(read)
            if read.problem:
                log.warning("%s: skipped %s, since %s", self._name, page.source, read.problem)
        self._db.update_many(DocsPages, same)
        self._save(changed)

    def _embed_the_rest(self) -> None:
        """Those that were read with another model, or with none."""
        table = DocsPages
        behind = pages_of(self._project, self._name) & (table.model != self._model)
        if not self._embedder or not (ids := self._db.column(table.select(table.id).where(behind))):
            return
        with progress(f"Embedding {self._name}", len(ids)) as advance:
            for some in batched(ids, _PAGES_A_COMMIT):
                self._save(list(map(_as_stored, self._db.rows_in(table.select(), table.id, some))))
                advance(len(some))

    def _save(self, reads: Sequence[_Read]) -> None:
        if not reads:
            return
        sources = [each.page.source for each in reads]
        same = pages_of(self._project, self._name) & DocsPages.source.in_(sources)
        vectors = self._vectors(reads, same)
        rows = [
            {
                "project": self._project,
                "origin": self._name,
                "source": each.page.source,
                "url": each.page.url,
                "stamp": each.stamp,
                "checked_at": self._workspace.now(),
                "digest": each.digest,
                "problem": each.problem,
                "model": self._model,
                **columns(each.passages, vectors),
            }
            for each in reads
        ]
        with self._db.transaction():
            self._db.execute(DocsPages.delete().where(same))
            self._db.insert_many(DocsPages, rows)
        self._changed += sum(not each.problem for each in reads)

    def _vectors(self, reads: Sequence[_Read], earlier: Any) -> dict[str, bytes] | None:
        """An excerpt that its page had before is not embedded again."""
        if self._embedder is None:
            return None
        known: dict[str, bytes] = {}
        for row in self._db.rows(DocsPages.select().where(earlier, DocsPages.model == self._model)):
            known |= vectors_by_text(stored_passages(row.passages), bytes(row.vectors))
        texts = dict.fromkeys(text for each in reads for text in embedded_texts(each.passages))
        if new := [text for text in texts if text not in known]:
            rows = self._embedder.embed(new).astype(HALF)
            known |= {text: row.tobytes() for text, row in zip(new, rows, strict=True)}
        return known


def _read(origin: Origin, page: Page, row: Any) -> _Read:
    """A page that is as it was stored is not parsed, and keeps its digest."""
    try:
        if (
            content := origin.fetch(page, row.stamp if row and row.url == page.url else None)
        ) is None:
            return _Read(page, row.stamp, row.digest, problem=row.problem)
        digest = sha256(f"{page.url} {content.format} {content.body.decode('latin-1')}")[:16]
        if row and row.digest == digest:
            return _Read(page, content.stamp, digest)
        return _Read(page, content.stamp, digest, passages_of(page, content))
    except Unreadable as error:
        return _Read(page, page.stamp, problem=str(error))


def _as_stored(row: Any) -> _Read:
    passages = stored_passages(row.passages)
    return _Read(Page(row.source, row.url), row.stamp, row.digest, passages, row.problem)
