"""The source that reads a file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from attrs import evolve, frozen

from scout_core import Batch, ConfigError, Fetch, SourceError, SourceSettings, Workspace

from ._dates import with_date_order
from ._formats import Formats
from ._posts import COLUMNS, post_of
from ._reader import name_of, read_records
from ._rows import BadRow, Row, row_of
from ._sieve import MISSES_A_BATCH, Sieve

_BATCH_ITEMS = 2_000
_BATCH_CHARACTERS = 4_000_000


@frozen(kw_only=True)
class FileSettings:
    """The `files` section of scout.yaml."""

    day_first: bool | None = None
    """Whether 03/04/2026 is in April, for files in which no other date shows it."""


class FileSource:
    """Keeps no cursor: a file can change anywhere, and reading a post again is harmless."""

    live = False

    def __init__(self, workspace: Workspace, settings: SourceSettings) -> None:
        if not settings.url:
            raise ConfigError(f"scout.yaml: source {settings.name}: give the file's path as `url`")
        self._path: str | Path = settings.url
        if settings.name and settings.url != "-":  # Only an entry of scout.yaml has a name.
            self._path = workspace.root / Path(settings.url.removeprefix("file://")).expanduser()
        self._formats = Formats(workspace)
        self._day_first = workspace.section(FileSettings).day_first

    def fetch(self, request: Fetch) -> Iterator[Batch]:
        items = with_date_order(self._sift(request))
        return _gathered(
            self._build(item, day_first) if isinstance(item, Row) else item
            for item, day_first in items
        )

    def _sift(self, request: Fetch) -> Iterator[Row | Batch]:
        """Rows that may become posts, and batches for everything else."""
        sieve = Sieve(request)
        try:
            for line, record in read_records(self._path, COLUMNS, "text", sieve.drops_line):
                if sieve.misses >= MISSES_A_BATCH:
                    yield sieve.batch()
                if isinstance(record, str):
                    yield self._skip(line, record)
                elif sieve.drops(record):
                    continue
                elif (batch := self._formats.read(record, request)) is not None:
                    if batch.skipped:
                        batch = evolve(batch, skipped=self._skip(line, *batch.skipped).skipped)
                    yield batch
                else:
                    row = row_of(line, record, COLUMNS)
                    yield self._skip(line, row.problem) if isinstance(row, BadRow) else row
        except SourceError:
            yield sieve.batch()
            raise
        yield sieve.batch()

    def _build(self, row: Row, day_first: bool | None) -> Batch:
        try:
            return Batch((post_of(row, self._day_first if day_first is None else day_first),))
        except ValueError as error:
            return self._skip(row.line, str(error))

    def _skip(self, line: int, *problems: str) -> Batch:
        where = f"{name_of(self._path)}, line {line}"
        return Batch(skipped=tuple(f"{where}: {problem}" for problem in problems))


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
