"""Import formats, which platform plugins bring."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Protocol

from scout_core import Batch, Fetch, Workspace, log

from . import FORMAT


class Format(Protocol):
    """Reads records: each is a line of JSON Lines, an item of an array, or a file's one object.

    Formats are built only once a file holds a record that is not one of Scout's own rows.
    """

    def recognises(self, record: Mapping[str, Any]) -> bool:
        """Whether the record has this format's shape, even if it holds no post. Be quick."""

    def read(self, record: Mapping[str, Any], request: Fetch) -> Batch:
        """The record's posts and deletions, if any. The batch's cursor is ignored.

        Name a bad item in `skipped`, or raise `ValueError` to skip the whole record. The file and
        line are added to either message.
        """


class Formats:
    """Every installed format."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @cached_property
    def _formats(self) -> list[Format]:
        formats = []
        for name in self._workspace.registry.names(FORMAT):
            try:
                formats.append(self._workspace.get(FORMAT, name))
            except ImportError as error:
                log.warning("the format %s failed to load: %s", name, error)
        return formats

    def read(self, record: Mapping[str, Any], request: Fetch) -> Batch | None:
        """None if the record is one of Scout's own rows, or no format knows it."""
        if isinstance(record.get("text"), str) and not isinstance(record.get("author"), dict):
            return None
        for format in self._formats:
            try:
                if format.recognises(record):
                    return format.read(record, request)
            except ValueError as error:
                return Batch(skipped=(str(error),))
            except (LookupError, TypeError, AttributeError) as error:
                return Batch(skipped=(f"not in the shape that its platform writes ({error!r})",))
        return None
