"""The workspace's `witness` folder, and its journal of every declaration and every run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from attrs import field, frozen
from filelock import FileLock, Timeout

from scout_core import ConfigError, ScoutError, Workspace, sha256

from ._chain import Head, Mismatch, extend_chain, read_chain
from ._declaration import Declaration
from ._entries import Attempt
from ._hashing import RECORDS, file_digest
from ._ledger import STATES, Ledger

type Happening = Literal["declared", "started", "paused", "finished", "failed", "abandoned"]

_IGNORED = "# States may hold other people's text.\nobjects/\nstates/\nlock\n"


@frozen(kw_only=True)
class Note:
    event: Happening
    at: str = ""
    name: str
    label: str
    declaration: str
    source: str = ""
    """This is the path of the declaration's file, relative to the workspace."""
    source_sha256: str = ""
    run: int | None = None
    head: Head | None = None
    """This is where the run's ledger ended, so that shortening or rewriting the ledger is
    noticed."""
    verdicts: dict[str, str] = field(factory=dict)
    cause: str = ""


class Journal:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.root = workspace.root / "witness"
        self._path = self.root / "journal.jsonl"
        self._read()

    def _read(self) -> None:
        begun = {path.parent.name for path in self.root.glob(f"runs/*/{STATES}")}
        lines = list(read_chain(self._path)) if self._path.exists() else []
        self.notes = [RECORDS.structure(line, Note) for line, _ in lines]
        self._head = lines[-1][1] if lines else Head()
        if hidden := begun - {str(note.run) for note in self.notes}:
            raise Mismatch(f"{self._path}: was shortened; it does not list run {min(hidden)}")

    @contextmanager
    def writing(self) -> Iterator[None]:
        self.root.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.root / "lock").acquire(blocking=False)
        except Timeout:
            raise ScoutError(f"another witness command is at work in {self.root}") from None
        with lock:
            if not (ignored := self.root / ".gitignore").exists():
                ignored.write_text(_IGNORED, encoding="utf-8")
            self._read()
            yield

    def now(self) -> str:
        return self.workspace.now().isoformat(timespec="seconds")

    def add(self, note: Note) -> None:
        line = RECORDS.unstructure(note) | {"at": self.now()}
        self._head = extend_chain(self._path, self._head, [line])
        self.notes.append(RECORDS.structure(line, Note))

    def frozen(self, declaration: str) -> Path:
        return self.root / "declarations" / f"{declaration}.json"

    def folder(self, run: int) -> Path:
        return self.root / "runs" / str(run)

    def freeze(self, declared: Declaration, text: str, source: Path) -> Note:
        """Keep a declaration under its hash, as the latest. Call it while `writing`."""
        note = Note(
            event="declared",
            name=declared.name,
            label=declared.label,
            declaration=sha256(text),
            source=self._relative(source),
            source_sha256=file_digest(source),
        )
        (path := self.frozen(note.declaration)).parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        self.add(note)
        return note

    def _relative(self, file: Path) -> str:
        return os.path.relpath(file.parent.resolve() / file.name, self.workspace.root.resolve())

    def source(self, declared: Note) -> Path:
        """Return the file that was declared. Refuse it if it has edits that would be ignored."""
        path = self.workspace.root / declared.source
        known = {note.source_sha256 for note in self.notes if note.source == declared.source}
        if path.is_file() and file_digest(path) not in known:
            raise Mismatch(
                f"{path}: the declaration was edited after it was frozen. Undo that, or make it "
                f"a new one: {self.workspace.command} witness declare {path}"
            )
        return path

    def declared(self, wanted: str = "") -> Note:
        """The latest declaration with this name, from this file, or with a hash that starts so."""
        newest = [note for note in reversed(self.notes) if note.event == "declared"]
        file = self._relative(Path(wanted))
        named = [note for note in newest if wanted == note.name or file == note.source]
        if found := named or [note for note in newest if note.declaration.startswith(wanted)]:
            return found[0]
        raise ConfigError(
            f"{f'{wanted} is not' if wanted else 'nothing is'} declared here. "
            f"Run `{self.workspace.command} witness declare FILE`."
        )

    def attempts(self) -> list[Attempt]:
        """Every run, and every declaration that has none, oldest first."""
        latest = {note.run or note.declaration: note for note in self.notes}
        tried = {note.declaration for note in self.notes if note.run}
        statuses = {"declared": "never run", "started": "unfinished", "paused": "unfinished"}
        return [
            Attempt(
                note.run,
                note.name,
                note.label,
                note.declaration,
                statuses.get(note.event, note.event),
                note.verdicts,
                note.cause,
            )
            for note in latest.values()
            if note.run or note.declaration not in tried
        ]

    def ledger(self, run: int) -> Ledger:
        heads = [note.head for note in self.notes if note.run == run and note.head]
        return Ledger(self.folder(run), heads)

    def find(self, wanted: str | None) -> Ledger:
        """Find a run by its number or its folder. The default is the latest."""
        runs = {str(note.run): note.run for note in self.notes if note.run}
        if wanted is None and runs:
            return self.ledger(max(runs.values()))
        if wanted in runs:
            return self.ledger(runs[wanted])
        if wanted is None or not Path(wanted).exists():
            raise ConfigError(
                f"there is no run {f'{wanted} ' if wanted else ''}in {self.root}. See "
                f"`{self.workspace.command} witness list`, or try `scout witness demo`."
            )
        folder = path if (path := Path(wanted)).is_dir() else path.parent
        own = [run for run in runs.values() if self.folder(run).resolve() == folder.resolve()]
        return self.ledger(own[0]) if own else Ledger(folder)
