"""The `command` house: a folder as state, and any program that speaks JSON Lines."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scout_core import Workspace

from ._hashing import RECORDS
from ._program import Program, ProgramFault
from ._protocols import Consequence, HouseFault, Reply, Setting
from ._state import State, UnusableState, read_folder, write_folder


class CommandHouse:
    def __init__(self, _: Workspace, setting: Setting) -> None:
        self._program = Program(setting.declaration.house.options, setting.folder, "house.options")
        self._scratch = TemporaryDirectory(prefix="witness-")
        self._folder = Path(self._scratch.name) / "state"

    def machinery(self) -> Mapping[str, str]:
        return self._program.pins()

    def models(self) -> Mapping[str, str]:
        return {}

    def restore(self, state: State, seed: int) -> None:
        """Start a new process, so that nothing survives except what the last one saved to files."""
        self._program.stop()
        write_folder(self._folder, state)
        self._program.start(self._folder, WITNESS_SEED=str(seed))

    def handle(self, request: Any) -> Reply:
        return self._ask(op="handle", request=request)

    def receive(self, consequences: Sequence[Consequence]) -> Reply:
        return self._ask(op="receive", consequences=RECORDS.unstructure(list(consequences)))

    def rebuild(self) -> Reply:
        return self._ask(op="rebuild")

    def save(self) -> State:
        try:
            return read_folder(self._folder)
        except UnusableState as error:
            raise HouseFault(str(error)) from error

    def close(self) -> None:
        self._program.close()
        self._scratch.cleanup()

    def _ask(self, **message: Any) -> Reply:
        try:
            return self._program.ask(message, Reply)
        except ProgramFault as fault:
            raise HouseFault(str(fault)) from fault
