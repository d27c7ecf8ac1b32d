"""Finds the posts that match a search's text, from the index or by reading them in turn.

The index takes seconds to fill and then answers at once, which suits a server. A command that
asks once is better served by reading.
"""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import batched
from typing import Any

from peewee import Case

from scout_store_sql.api import Database, fingerprint
from scout_store_sql.api import tables as core

from ._index import SearchIndex
from ._listing import candidates_of, listed, platforms, still_selected
from ._selection import Listed, Selection, id_list
from ._words import ANY_POST, CREATE_TABLE, about, expression, fragments, words

_PROPOSED_AT_ONCE = 200
_MATCHED_AT_ONCE = 500
_READ_IN_ORDER = 2000

Candidates, Evaluations = core.Candidates, core.Evaluations
Posts, Texts = core.Posts, core.PostRevisions


def by_id(db: Database, selection: Selection) -> list[int]:
    """Return the selected evaluations of the post that the text names by its id or Scout's."""
    text = selection.search.text.strip()
    fingerprints = [fingerprint(platform, text) for platform in platforms(db)]
    posts = Posts.select(Posts.id).where(Posts.fingerprint.in_(fingerprints))
    ids = db.column(Evaluations.select(Evaluations.id).where(Evaluations.post_key.in_(posts)))
    if number := re.fullmatch(r"#?([0-9]{1,18})", text):
        ids.append(int(number[1]))
    return sorted(still_selected(db, selection, ids)) if ids else []


def by_index(db: Database, selection: Selection, index: SearchIndex) -> Iterator[Listed]:
    """The index proposes, best first, and the store says which of those are still selected."""
    among = None
    if (marked := selection.marked_posts) is not None:
        latest = Candidates.select(Candidates.evaluation_id).where(*selection.conditions())
        among = db.column(latest.where(Candidates.post_key.in_(marked)))
    for some in batched(index.matches(selection, among), _PROPOSED_AT_ONCE):
        kept = set(still_selected(db, selection, (each.evaluation_id for each in some)))
        yield from (each for each in some if each.evaluation_id in kept)


def by_reading(db: Database, selection: Selection) -> Iterator[int]:
    """Yield the ids of matching evaluations, best first. Call this inside a snapshot."""
    wanted = expression(selection.search.text)
    with closing(sqlite3.connect(":memory:")) as table:
        table.executescript(CREATE_TABLE)
        for some in batched(_likely(db, selection), _MATCHED_AT_ONCE):
            table.execute("INSERT INTO posts (posts) VALUES ('delete-all')")
            table.executemany("INSERT INTO posts (rowid, text, about, tags) VALUES (?,?,?,?)", some)
            matched = {id for (id,) in table.execute("SELECT rowid FROM posts(?)", [wanted])}
            yield from (id for id, *_ in some if id in matched)


def _likely(db: Database, selection: Selection) -> Iterator[tuple[int, str, str, str]]:
    """Yield rows for FTS5, best first, leaving out those that plainly lack a word."""
    needed = fragments(selection.search.text)

    def read(query: Any) -> list[tuple[int, str, str, str]]:
        found = []
        for relevant, score, arrival, id, text, author, links in db.stream(query):
            text, rest = words(text), about(author, Texts.links.python_value(links))
            if all(each in text or each in rest for each in needed):
                found.append((not relevant, -score, arrival, (id, text, rest, ANY_POST)))
        return [row for *_, row in sorted(found)]

    # A common word is found among the best few. For a rare one, reading the others in the order
    # in which they are stored is several times as quick as going on in order of score.
    best = {each.evaluation_id for each in listed(db, selection, _READ_IN_ORDER)}
    yield from read(_texts().where(Candidates.id.in_(candidates_of(best))))
    if len(best) == _READ_IN_ORDER:
        others = Candidates.evaluation_id.not_in(id_list(best))
        relevance = Case(None, [(Candidates.relevant, 1)], 0).in_(
            list(map(int, selection.relevance_values))
        )
        yield from read(_texts().where(*selection.conditions(), others, relevance))


def _texts() -> Any:
    table = Candidates
    return (
        table.select(table.relevant, table.score, table.id, table.evaluation_id)
        .select_extend(Texts.text, Posts.author, Texts.links)
        .join_from(table, Evaluations, on=Evaluations.id == table.evaluation_id)
        .join_from(table, Posts, on=Posts.id == table.post_key + 0)
        .join_from(Evaluations, Texts, on=Texts.id == Evaluations.revision_id + 0)
    )
