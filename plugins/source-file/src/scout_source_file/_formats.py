"""Import formats, which platform plugins bring."""

from collections.abc import Mapping
from typing import Any, Protocol

from scout_core import Batch, Fetch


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
