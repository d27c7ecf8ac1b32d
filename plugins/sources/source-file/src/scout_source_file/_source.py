"""The source that reads a file."""

import math
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import Any

from attrs import frozen

from scout_core import Batch, ConfigError, Fetch, SourceError, SourceSettings, Workspace, log

from ._columns import Columns
from ._formats import Formats
from ._import import Import
from ._names import FIELDS
from ._prefilter import MISSES_A_BATCH
from ._reader import name_of, read_records
from ._rows import Record
from ._settings import ChosenColumns, FileSettings, Settings

_BATCH_ITEMS = 2_000
_BATCH_CHARACTERS = 4_000_000


@frozen(kw_only=True)
class InMemory(Settings):
    """Has the file source read these rows, or texts, as if they were the lines of a file."""

    rows: Iterable[Mapping[str, Any] | str]
    plugin: str = "file"
    url: str = "the rows"


def _records(rows: Iterable[object]) -> Iterator[Record]:
    for line, row in enumerate(rows, 1):
        if isinstance(row, Mapping):
            yield line, {str(key): _as_in_json(value) for key, value in row.items()}
        else:
            yield line, {"text": row} if isinstance(row, str) else "expected a mapping or a text"


def _as_in_json(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float) and math.isnan(value):  # This is a data frame's blank cell.
        return None
    return list(value) if isinstance(value, tuple) else value


class FileSource:
    """Keeps no cursor: a file can change anywhere, and reading a post again is harmless."""

    live = False

    def __init__(self, workspace: Workspace, settings: SourceSettings) -> None:
        if not settings.url:
            raise ConfigError(f"scout.yaml: source {settings.name}: give the file's path as `url`")
        self._path: str | Path = settings.url
        if settings.name and settings.url != "-":  # Only an entry of scout.yaml has a name.
            self._path = workspace.root / Path(settings.url.removeprefix("file://")).expanduser()
        self._rows = settings.rows if isinstance(settings, InMemory) else None
        self._formats = Formats(workspace)
        section = workspace.section(FileSettings)
        self._day_first = section.day_first
        self._columns = settings.columns if isinstance(settings, Settings) else {}
        if isinstance(section, ChosenColumns):
            self._columns = self._columns | section.columns
        self._said: set[tuple[int, str]] = set()

    def fetch(self, request: Fetch) -> Iterator[Batch]:
        reading = Import(name_of(self._path), request, self._formats, Columns(self._columns))
        if self._rows is None:
            records = read_records(self._path, FIELDS, reading.columns, reading.sift)
        else:
            records = _records(self._rows)
        try:
            yield from _gathered(reading.batches(records, self._day_first))
        finally:
            # A watch reads the same file again and again.
            for remark in reading.remarks():
                if remark not in self._said:
                    self._said.add(remark)
                    log.log(*remark)


def _gathered(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Join small batches into ones that are worth a transaction, and of bounded size."""
    waiting: list[Batch] = []
    characters = misses = 0
    try:
        for batch in batches:
            waiting.append(batch)
            misses += batch.passed_over
            characters += sum(len(post.text) + len(post.parent_text) for post in batch.posts)
            if (
                len(waiting) >= _BATCH_ITEMS
                or characters >= _BATCH_CHARACTERS
                or misses >= MISSES_A_BATCH
                # A batch erases last, and this must spare what the author writes afterwards.
                or any(deletion.author for deletion in batch.deletions)
            ):
                yield _joined(waiting)
                waiting, characters, misses = [], 0, 0
    except SourceError:
        yield _joined(waiting)
        raise
    yield _joined(waiting)


def _joined(batches: list[Batch]) -> Batch:
    return Batch(
        posts=tuple(post for batch in batches for post in batch.posts),
        passed_over=sum(batch.passed_over for batch in batches),
        skipped=tuple(message for batch in batches for message in batch.skipped),
        deletions=tuple(deletion for batch in batches for deletion in batch.deletions),
        gaps=tuple(gap for batch in batches for gap in batch.gaps),
    )
