"""The source that reads a file."""

import json
from collections.abc import Iterator

import click

from scout_core import Batch, Fetch, Post, SourceSettings, Workspace, parse_time

_FIELDS = ("text", "platform", "id", "author", "author_id", "url", "parent_text", "parent_id")


class FileSource:
    live = False

    def __init__(self, workspace: Workspace, settings: SourceSettings) -> None:
        self._path = str(workspace.root / settings.url) if settings.name else settings.url

    def fetch(self, request: Fetch) -> Iterator[Batch]:
        posts, skipped = [], []
        with click.open_file(self._path, "rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    row = json.loads(line)
                    fields = {key: str(row[key]) for key in _FIELDS if row.get(key) is not None}
                    time = parse_time(row["created_at"]) if row.get("created_at") else None
                    posts.append(Post(**fields, created_at=time, links=tuple(row.get("links", ()))))
                except (ValueError, TypeError, AttributeError) as error:
                    skipped.append(f"{self._path}, line {number}: {error}")
        yield Batch(tuple(posts), skipped=tuple(skipped))
