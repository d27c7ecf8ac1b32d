"""Compares the passages that facts were taken from with the docs as they are now."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from urllib.parse import urldefrag

from attrs import evolve, frozen

from scout_core import Docs, Dossier, Fact, ScoutError, Workspace
from scout_editor.api import edit_dossier
from scout_store_sql.api import sql_store

from ._encoding import stored_passages
from ._folder import Folder
from ._formats import Unreadable
from ._indexing import opened, passages_of
from ._origins import Page, Unavailable, name_of
from ._records import Suggestion, suggestion
from ._tables import DocsPages, pages_of


@frozen
class Outdated:
    """A fact whose passage is not as it was."""

    fact: Fact
    now: Suggestion | None
    """What stands in its place, or None if it is gone."""

    def __str__(self) -> str:
        place = self.fact.passage.rpartition("@")[0].rstrip("#")
        if self.now is None:
            return f"its passage, {place}, is gone from the docs"
        if self.now.id.rpartition("@")[2] == self.fact.passage.rpartition("@")[2]:
            return f"its passage, {place}, has another heading now"
        kept = "still says it" if self.now.says(self.fact.text) else "no longer says it"
        return f"its passage, {place}, has changed, and {kept}"

    def confirmed_in(self, dossier: Dossier) -> Dossier:
        """The fact's link follows its passage to a new heading."""
        fact = evolve(self.fact, passage=self.now.id if self.now else "")
        url = self.now.url if self.now else ""
        resources = tuple(
            evolve(each, canonical_url=url)
            if each.id in fact.resources and each.canonical_url.startswith(f"{urldefrag(url).url}#")
            else each
            for each in dossier.resources
        )
        facts = tuple(fact if each.id == fact.id else each for each in dossier.facts)
        return evolve(dossier, facts=facts, resources=resources)


def outdated(workspace: Workspace, dossier: Dossier, *, ask_sites: bool = False) -> list[Outdated]:
    """Files are looked at now. Without `ask_sites`, a site is taken as it was last read."""
    current = Current(workspace, dossier, ask_sites=ask_sites)
    found = []
    for fact in (each for each in dossier.facts if each.passage):
        place, _, digest = fact.passage.rpartition("@")
        passages = current.on_page_of(fact.passage)
        if fact.passage not in [each.id for each in passages]:
            moved = [each for each in passages if each.id.endswith(f"@{digest}")]
            there = [each for each in passages if each.id.startswith(f"{place}@")]
            saying = [each for each in (*there, *passages) if each.says(fact.text)]
            found.append(Outdated(fact, next(iter(moved + saying + there), None)))
    return found


def confirm(workspace: Workspace, project: str, fact_id: str, *, ask_sites: bool = False) -> None:
    """Tie a fact to what now stands in its passage's place, or to nothing if that is gone."""
    dossier = workspace.dossier(project)
    if not (fact := dossier.fact(fact_id)):
        raise ScoutError(f"{project} has no fact {fact_id!r}")
    for each in outdated(workspace, evolve(dossier, facts=(fact,)), ask_sites=ask_sites):
        edit_dossier(workspace, project, each.confirmed_in, revision=dossier.revision)


class Current:
    """Reads single pages, and stores nothing."""

    def __init__(self, workspace: Workspace, dossier: Dossier, *, ask_sites: bool) -> None:
        self._workspace, self._dossier, self._ask_sites = workspace, dossier, ask_sites
        self._files = cache(partial(_files, workspace))
        self._passages = cache(self._read_all)

    def on_page_of(self, passage_id: str) -> list[Suggestion]:
        return self._passages(passage_id.rpartition("#")[0])

    def _read_all(self, source: str) -> list[Suggestion]:
        return [each for docs in self._dossier.docs for each in self._read(docs, source)]

    def _read(self, docs: Docs, source: str) -> Iterator[Suggestion]:
        same = (pages_of(self._dossier.project, name_of(docs)), DocsPages.source == source)
        query = DocsPages.select(DocsPages.url, DocsPages.stamp, DocsPages.passages).where(*same)
        row = sql_store(self._workspace).db.first(query)
        page = self._files(docs).get(source) if docs.path else row and Page(source, row.url)
        if not page:
            return
        passages = stored_passages(row.passages) if row else []
        if (not row or row.stamp != page.stamp) if docs.path else self._ask_sites:
            try:
                # A site that is down has changed nothing.
                with suppress(Unavailable), opened(self._workspace, docs) as origin:
                    if content := origin.fetch(page, row.stamp if row else None):
                        passages = passages_of(page, content)
            except Unreadable:
                return
        yield from (suggestion(source, page.url, each) for each in passages)


def _files(workspace: Workspace, docs: Docs) -> dict[str, Page]:
    try:
        return Folder(docs, workspace.root).pages()
    except Unavailable:
        return {}
