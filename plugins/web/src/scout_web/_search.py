"""Full-text search, from an index that lives only in this process's memory.

So it is the same for every store, costs a scan nothing, and leaves no word of an erased post on
disk. It yields only ids, and the store has the last word on which of those still exist.
"""

import re
import sqlite3
import threading
import time
from collections.abc import Sequence

import regex

from scout_core import StoreError, log
from scout_keywords.api import fold
from scout_store_sql.api import Database
from scout_store_sql.api import tables as core

_BATCH = 2000
_SECONDS_BETWEEN_ROUNDS = 30
_TERM = re.compile(r'(-?)(?:["“”„]([^"“”„]*)["“”„]?|(\S+))')
# Each of these is a word, so that a run of them is a phrase, which is found inside a longer run.
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}"
    r"\p{Myanmar}\p{Tibetan}\p{So}]"
)
_LANGUAGE = re.compile(r"(?<=\b[a-z])(?:\+\+|#)")


def _words(text: str) -> str:
    """The text as it is indexed, by the rules for keywords: C is neither C++ nor C#."""
    text = fold(text)
    if "++" in text or "#" in text:
        text = _LANGUAGE.sub(lambda found: "sharp " if found[0] == "#" else "plusplus ", text)
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)


def terms_of(query: str, *, excluded: bool = False) -> list[str]:
    """The words and "quoted phrases" that a query asks for or, after a minus, rules out."""
    found = _TERM.findall(query)
    return [term for minus, *forms in found if bool(minus) == excluded for term in forms if term]


def _expression(query: str) -> str:
    def phrases(terms: Sequence[str]) -> list[str]:
        # Quoted, so that nothing typed is read as the index's own syntax.
        quoted = ('"{}"'.format(_words(term).replace('"', " ")) for term in terms)
        return [each + "*" * term.endswith("*") for each, term in zip(quoted, terms, strict=True)]

    wanted = " ".join(phrases(terms_of(query))) or '""'
    return " NOT ".join([f"({wanted})", *phrases(terms_of(query, excluded=True))])


class SearchIndex:
    """The words of every revision of a post, with its author and links. Safe in any thread."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._index.executescript("""
            PRAGMA temp_store = memory;
            CREATE VIRTUAL TABLE words USING fts5(
                text, about, content='', columnsize=0,
                tokenize="unicode61 remove_diacritics 0 categories 'L* N* M* So'"
            )
        """)
        self._using = threading.Lock()
        self._filling = threading.Lock()
        self._last_revision = 0
        self.platforms: frozenset[str] = frozenset()
        """Those of the posts that it has seen."""

    def matches(self, query: str) -> set[int]:
        """The ids of the revisions that have every term."""
        with self._using:
            found = self._index.execute("SELECT rowid FROM words(?)", [_expression(query)])
            return {id for (id,) in found}

    def catch_up(self, seconds: float) -> bool:
        """Index new revisions for about that long at most, and say whether all are now in."""
        deadline = time.monotonic() + seconds
        while self._filling.acquire(timeout=max(0, deadline - time.monotonic())):
            try:
                if self._add_batch() < _BATCH:
                    return True
            finally:
                self._filling.release()
            if time.monotonic() > deadline:
                break
        return False

    def follow(self, stop: threading.Event) -> None:
        """Keep up with the store, so that a search seldom has to wait."""
        while not stop.is_set():
            try:
                if not self.catch_up(seconds=1):
                    continue
            except StoreError as error:
                log.warning("the search index could not read new posts: %s", error)
            stop.wait(_SECONDS_BETWEEN_ROUNDS)
        self._db.close()

    def _add_batch(self) -> int:
        posts, revisions = core.Posts, core.PostRevisions
        # A parent's text is left out: it can be erased while the reply stays.
        rows = self._db.rows(
            revisions.select(
                revisions.id, revisions.text, revisions.links, posts.author, posts.platform
            )
            .join(posts, on=posts.id == revisions.post_key)
            .where(revisions.id > self._last_revision, ~posts.erased)
            .order_by(revisions.id)
            .limit(_BATCH)
        )
        if rows:
            words = [
                (row.id, _words(row.text), _words(" ".join([row.author, *(row.links or ())])))
                for row in rows
            ]
            with self._using, self._index as index:
                index.executemany("INSERT INTO words (rowid, text, about) VALUES (?, ?, ?)", words)
            self._last_revision = rows[-1].id
            self.platforms |= {row.platform for row in rows}
        return len(rows)
