"""A run's folder: its declaration, and the ledger that everything else is computed from."""

import json
from collections.abc import Iterable
from pathlib import Path

import cattrs

from scout_core import ConfigError

from ._chain import Head, Mismatch, extend_chain, read_chain
from ._declaration import Declaration
from ._entries import End, Entry, Event, Resume, Start, Step, entry_of, line_of
from ._hashing import RECORDS, file_digest
from ._lineage import Lineage
from ._verdicts import Verdict, judge, untested

DECLARATION = "declaration.json"
LEDGER = "ledger.jsonl"
STATES = "states"


def read_frozen(path: Path, sha256: str) -> Declaration:
    if not path.is_file():
        raise Mismatch(f"{path}: the declaration is missing")
    if (found := file_digest(path)) != sha256:
        raise Mismatch(
            f"{path}: the declaration was edited. It was frozen as {sha256[:12]}, and is now "
            f"{found[:12]}. A change needs a new declaration."
        )
    content = json.loads(path.read_bytes())
    if content["format"] != 1:
        raise ConfigError(f"{path} was made by a newer Scout; upgrade to read it")
    return RECORDS.structure(content, Declaration)


class Ledger:
    """A run's record. Reading it checks the hash chain, and that the declaration allows each
    step."""

    start: Start
    declaration: Declaration
    lineages: list[Lineage]

    def __init__(self, folder: Path, vouched: Iterable[Head] = ()) -> None:
        """`vouched` lists positions in the chain that the ledger is known to have passed
        through."""
        self.folder, self.path = folder, folder / LEDGER
        self.head = Head()
        """This is the position after the last whole step. Anything later was cut short by a
        crash."""
        self.end: End | None = None
        self.resumptions = 0
        self._pending: list[Event] = []
        if not self.path.is_file():
            raise Mismatch(f"{self.path}: the ledger is missing")
        marks = {head.lines: head for head in vouched}
        for line, head in read_chain(self.path):
            if marks.pop(head.lines, head) != head:
                raise Mismatch(f"{self.path}: was rewritten; the journal holds another hash for it")
            self._take(line, head)
        if marks or not self.head.lines:
            had = f"; the journal says that it had {max(marks):,} lines" if marks else ""
            raise Mismatch(f"{self.path}: was shortened{had}")
        if self.end and self.path.stat().st_size != self.head.size:
            raise Mismatch(f"{self.path}: was edited; something follows its end")

    def append(self, *entries: Entry) -> None:
        self.head = extend_chain(self.path, self.head, map(line_of, entries))

    @property
    def is_complete(self) -> bool:
        return all(lineage.is_over for lineage in self.lineages)

    def verdicts(self, status: str) -> dict[str, Verdict]:
        if status == "finished":
            return judge(self.declaration, self.lineages)
        return untested("the run did not finish")

    def _take(self, line: dict[str, object], head: Head) -> None:
        try:
            entry = entry_of(line)
        except (KeyError, TypeError, cattrs.BaseValidationError) as error:
            raise Mismatch(f"{self.path}, line {head.lines}: is no ledger entry") from error
        if isinstance(entry, Start) and head.lines == 1:
            self.start = entry
            self.declaration = read_frozen(self.folder / DECLARATION, entry.declaration)
            histories = range(1, self.declaration.requests.histories + 1)
            self.lineages = [Lineage(self.declaration, history) for history in histories]
        else:
            try:
                self._fold(entry)
            except Mismatch as error:
                raise Mismatch(f"{self.path}, line {head.lines}: {error}") from error
        if not self._pending:
            self.head = head

    def _fold(self, entry: Entry) -> None:
        if isinstance(entry, Start) or self.end or not self.head.lines:
            raise Mismatch("is outside the run")
        match entry:
            case Step(history=history):
                if not 1 <= history <= len(self.lineages):
                    raise Mismatch(f"history {history} was not declared")
                lineage = self.lineages[history - 1]
                for event in self._pending:
                    lineage.note(event)
                lineage.close(entry)
                self._pending = []
            case Resume() | End() if self._pending:
                raise Mismatch("interrupts a step")
            case Resume():
                self.resumptions += 1
            case End():
                if entry.status == "finished" and not self.is_complete:
                    raise Mismatch("the run ends before its histories do; steps were removed")
                self.end = entry
            case _:
                self._pending.append(entry)
