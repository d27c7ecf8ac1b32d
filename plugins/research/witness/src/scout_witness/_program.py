"""Talks to another program in JSON Lines, with limits on time and output. It is not a sandbox."""

import asyncio
import json
import os
import shlex
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import cattrs
from attrs import field, frozen, validators

from scout_core import ConfigError, structure

from ._hashing import RECORDS, canonical, file_digest

_LAST_WORDS = 400


class ProgramFault(Exception):
    pass


@frozen(kw_only=True)
class _Options:
    command: tuple[str, ...] = field(validator=validators.min_len(1))
    timeout_seconds: float = field(default=60, validator=validators.gt(0))
    max_output_bytes: int = field(default=1_000_000, validator=validators.gt(0))


class Program:
    def __init__(self, options: Mapping[str, Any], beside: Path, origin: str) -> None:
        if isinstance(line := options.get("command"), str):
            try:
                options = {**options, "command": shlex.split(line)}
            except ValueError as error:
                raise ConfigError(f"{origin}: command: {error}") from error
        self._options, self._origin = structure(options, _Options, origin), origin
        words = self._options.command
        # Path.is_file would raise on a word that is too long to be a file name.
        self._files = {word: beside / word for word in words if os.path.isfile(beside / word)}  # noqa: PTH113
        known = {"$PYTHON": sys.executable, **self._files}
        self._command = [str(known.get(word, word)) for word in words]
        self._runner = asyncio.Runner()
        self._running: tuple[asyncio.SubprocessTransport, _Listener] | None = None

    def pins(self) -> dict[str, str]:
        """Hash each file beside the declaration that the command names."""
        return {word: file_digest(path) for word, path in self._files.items()}

    def start(self, folder: Path, **variables: str) -> None:
        self.stop()
        starting = self._runner.get_loop().subprocess_exec(
            lambda: _Listener(self._options.max_output_bytes),
            *self._command,
            cwd=folder,
            env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1", **variables},
            start_new_session=True,
        )
        try:
            self._running = self._runner.run(starting)
        except OSError as error:
            cannot = f"{self._origin}: cannot run {self._options.command[0]}: {error.strerror}"
            raise ConfigError(cannot) from error

    def ask[T](self, message: Mapping[str, Any], reply: type[T]) -> T:
        assert self._running
        transport, listener = self._running
        pipe = transport.get_pipe_transport(0)
        if isinstance(pipe, asyncio.WriteTransport) and not pipe.is_closing():
            pipe.write(f"{canonical(message)}\n".encode())
        line = self._runner.run(listener.line(self._options.timeout_seconds))
        try:
            content = json.loads(line)
            canonical(content)  # Python reads NaN and 1e999, which no ledger can hold.
            if not isinstance(content, dict):
                raise ValueError("it is not a JSON object")
            return RECORDS.structure(content, reply)
        except (ValueError, RecursionError, cattrs.BaseValidationError) as error:
            invalid = isinstance(error, cattrs.BaseValidationError)
            why = "; ".join(cattrs.transform_error(error)) if invalid else "not a JSON object"
            shown = line[:80].decode(errors="replace")
            raise ProgramFault(f"its reply to {message['op']} is wrong ({why}): {shown}") from error

    def stop(self) -> None:
        """End the program and, except on Windows, whatever it started."""
        if self._running:
            (transport, listener), self._running = self._running, None
            with suppress(ProcessLookupError, PermissionError):
                if sys.platform == "win32":
                    transport.kill()
                else:
                    os.killpg(transport.get_pid(), signal.SIGKILL)
            self._runner.run(listener.exited.wait())
            transport.close()

    def close(self) -> None:
        self.stop()
        self._runner.close()


class _Listener(asyncio.SubprocessProtocol):
    """Collects the program's output. Both streams count towards the limit on each reply."""

    def __init__(self, limit: int) -> None:
        self.exited = asyncio.Event()
        self._limit, self._heard = limit, 0
        self._output, self._errors = bytearray(), b""
        self._open = {1, 2}
        self._news = asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._heard += len(data)
        if fd == 2:
            self._errors = (self._errors + data)[-_LAST_WORDS:]
        elif self._heard <= self._limit:
            self._output += data
        self._news.set()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self._open.discard(fd)
        self._news.set()

    def process_exited(self) -> None:
        self.exited.set()

    async def line(self, seconds: float) -> bytes:
        try:
            async with asyncio.timeout(seconds):
                while self._open and self._heard <= self._limit and b"\n" not in self._output:
                    await self._news.wait()
                    self._news.clear()
        except TimeoutError:
            raise ProgramFault(f"it gave no reply in {seconds:g} seconds; does it flush?") from None
        if self._heard > self._limit:
            raise ProgramFault(f"it wrote more than the limit of {self._limit:,} bytes")
        line, whole, self._output = self._output.partition(b"\n")
        if not whole:
            last = self._errors.decode(errors="replace").strip().rpartition("\n")[2]
            raise ProgramFault("it ended without a reply" + (f": {last}" if last else ""))
        self._heard = len(self._output)
        return bytes(line)
