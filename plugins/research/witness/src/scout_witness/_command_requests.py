"""The `command` request process: a program that draws histories, and assesses answers."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from attrs import frozen

from scout_core import ScoutError, Workspace

from ._hashing import RECORDS
from ._program import Program, ProgramFault
from ._protocols import Outcome, Request, Round, Setting
from ._state import State, write_folder


@frozen
class _History:
    rounds: tuple[Round, ...]


class CommandRequests:
    def __init__(self, _: Workspace, setting: Setting) -> None:
        self._setting = setting
        options = setting.declaration.requests.options
        self._program = Program(options, setting.folder, "requests.options")
        self._started = False

    def pins(self) -> Mapping[str, str]:
        return self._program.pins()

    def draw(self, seed: int) -> Sequence[Round]:
        horizon = RECORDS.unstructure(self._setting.declaration.horizon)
        return self._ask(_History, op="draw", seed=seed, horizon=horizon).rounds

    def assess(self, request: Request, answer: Any, state: Callable[[], State]) -> Outcome:
        with TemporaryDirectory(prefix="witness-") as scratch:
            write_folder(copy := Path(scratch) / "state", state())
            asked = {"id": request.id, "request": request.content, "answer": answer}
            return self._ask(Outcome, op="assess", state=str(copy), **asked)

    def close(self) -> None:
        self._program.close()

    def _ask[T](self, reply: type[T], **message: Any) -> T:
        if not self._started:
            self._program.start(self._setting.folder)
            self._started = True
        try:
            return self._program.ask(message, reply)
        except ProgramFault as fault:
            raise ScoutError(f"the request process broke down: {fault}") from fault
