"""A project's stored pages, loaded for searching. It is kept until a page changes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import batched
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from scout_core import Case, Dossier, Workspace
from scout_facts.api import embedder_for_facts
from scout_store_sql.api import Database, sql_store

from ._encoding import HALF, WHOLE, model_of, stored_passages
from ._ranking import FITTED_MODEL, Index, Numbers, Ranking, without
from ._records import Answer, Suggestion, suggestion
from ._tables import DocsPages
from ._terms import terms

if TYPE_CHECKING:
    from scout_embedding.api import Embedder

_MOST_TERMS = 60
_CHARACTERS_READ = 5000
_PAGES_AT_ONCE = 200
_CHANGELOG = re.compile(
    r"(?i)(?:^|/|\d[-_])(?:change(?:log|s)|history|news|release(?:s|[-_]?notes)|what-?s-?new)(?:[/.]|-\d)"
)


class Libraries:
    """The workspace's one instance. Two threads may both load a library, which does no harm."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._db = workspace, sql_store(workspace).db
        self._loaded: dict[str, tuple[object, Library]] = {}

    def of(self, dossier: Dossier) -> Library | None:
        """None if no passage of the project's docs is stored."""
        pages = self._pages(dossier.project)
        key, library = self._loaded.get(dossier.project, (None, None))
        if key == (pages, dossier.title):
            return library
        # Pages that wait to be embedded are searched by words, which loads no model.
        embedder = embedder_for_facts(self._workspace) if all(p.model for p in pages) else None
        name = _name_vector(self._workspace, embedder, dossier) if embedder and pages else None
        with self._db.snapshot():
            if not (pages := self._pages(dossier.project)):
                return None
            usable = name is not None and {page.model for page in pages} == {model_of(embedder)}
            library = Library(self._db, pages, dossier.title, embedder, name if usable else None)
        self._loaded[dossier.project] = (pages, dossier.title), library
        return library

    def _pages(self, project: str) -> list[Any]:
        """In an order that no history of changes affects, so that ties always fall one way."""
        table = DocsPages
        query = table.select(table.id, table.origin, table.source, table.passage_count, table.model)
        rows = self._db.rows(query.where(table.project == project, table.passage_count > 0))
        return sorted(rows, key=lambda row: (row.origin, row.source))


def _name_vector(workspace: Workspace, embedder: Embedder, dossier: Dossier) -> Numbers:
    from scout_embedding.api import stored_vectors

    return stored_vectors(workspace, embedder, [dossier.title]).ravel()


class Library:
    def __init__(
        self,
        db: Database,
        pages: Sequence[Any],
        title: str,
        embedder: Embedder | None,
        name: Numbers | None,
    ) -> None:
        """`name` is the title's vector. Without it, only words are compared."""
        self._db, self._pages, self._embedder, self._name = db, pages, embedder, name
        self._name_terms = set(terms(title))
        counts = [page.passage_count for page in pages]
        self._first_passages = np.cumsum([0, *counts])
        changelogs = np.repeat([bool(_CHANGELOG.search(page.source)) for page in pages], counts)
        layout = np.concatenate(list(self._column(DocsPages.layout, WHOLE))).reshape(-1, 2)
        found = np.concatenate(list(self._column(DocsPages.terms, WHOLE)))
        self.index = Index(layout, found, self._vectors(len(layout)), changelogs)

    def answer(self, cases: Sequence[Case]) -> list[Answer]:
        embedder = None if self._name is None else self._embedder
        is_fitted = not embedder or FITTED_MODEL in embedder.pins.values()
        rank = self.index.rank if is_fitted else self.index.rank_unfitted
        rankings = [rank(*question) for question in self.questions(cases)]
        wanted = {self.page_of(n).id for each in rankings for n, _ in each.best}
        query = DocsPages.select(DocsPages.id, DocsPages.source, DocsPages.url, DocsPages.passages)
        rows = {row.id: row for row in self._db.rows_in(query, DocsPages.id, wanted)}
        return [
            Answer(case.post.id, ranking.confident and bool(found), found)
            for case, ranking in zip(cases, rankings, strict=True)
            for found in [self._suggestions(ranking, rows)]
        ]

    def questions(self, cases: Sequence[Case]) -> list[tuple[list[int], Numbers | None]]:
        """Each post's terms and vector, without the project's name."""
        vectors: Sequence[Numbers | None] = [None] * len(cases)
        if self._embedder and self._name is not None:
            vectors = list(without(self._name, self._embedder.vectors(cases)))
        each_once = (dict.fromkeys(terms(case.post.text[:_CHARACTERS_READ])) for case in cases)
        own = ([t for t in each if t not in self._name_terms][:_MOST_TERMS] for each in each_once)
        return list(zip(own, vectors, strict=True))

    def page_of(self, passage: int) -> Any:
        return self._pages[self._page_number(passage)]

    def _page_number(self, passage: int) -> int:
        return int(np.searchsorted(self._first_passages, passage, "right")) - 1

    def _suggestions(self, ranking: Ranking, rows: dict[int, Any]) -> tuple[Suggestion, ...]:
        found = []
        for number, excerpt in ranking.best:
            if row := rows.get(self.page_of(number).id):  # Another process may have replaced it.
                place = number - self._first_passages[self._page_number(number)]
                [passage] = stored_passages([row.passages[place]])
                found.append(suggestion(row.source, row.url, passage, excerpt))
        return tuple(found)

    def _vectors(self, count: int) -> Numbers | None:
        if self._name is None:
            return None
        vectors, filled = np.empty((count, len(self._name)), np.float32), 0
        for stored in self._column(DocsPages.vectors, HALF):
            rows = stored.reshape(-1, len(self._name)).astype(np.float32)
            vectors[filled : filled + len(rows)] = without(self._name, rows)
            filled += len(rows)
        return vectors

    def _column(self, field: Any, kind: np.dtype[Any]) -> Iterator[NDArray[Any]]:
        """A few pages at a time, so that the vectors are never in memory twice."""
        for ids in batched((page.id for page in self._pages), _PAGES_AT_ONCE):
            blobs = dict(self._db.rows_in(DocsPages.select(DocsPages.id, field), DocsPages.id, ids))
            yield np.frombuffer(b"".join(blobs[id] for id in ids), kind)
