"""Docs in a file or a folder on this machine."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from scout_core import Docs

from ._formats import FORMATS, MAX_PAGE_BYTES, Format, Unreadable
from ._links import page_url
from ._origins import MAX_TOTAL_BYTES, Content, Page, Unavailable

MAX_PAGES = 10_000

# What generators and package managers leave among the pages.
_NOT_DOCS = re.compile(
    r"\..*|__pycache__|_build|_modules|_sources|_static|_templates|node_modules|site-packages|venv"
    r"|(?:requirements.*|robots|spelling_wordlist)\.txt|(?:genindex.*|py-modindex|search)\.html"
)


class Folder:
    def __init__(self, docs: Docs, workspace_root: Path) -> None:
        self._docs = docs
        self._given = Path(os.path.realpath(workspace_root / os.path.expanduser(docs.path)))  # noqa: PTH111
        self._root = self._given if self._given.is_dir() else self._given.parent
        self._by_sphinx = (self._root / "conf.py").is_file()
        self.other_files: list[str] = []
        """Those that `pages` found in no format that Scout reads."""

    def pages(self) -> dict[str, Page]:
        if not self._given.exists():
            raise Unavailable(f"{self._given} does not exist. A path starts at the workspace.")
        if self._given != self._root:
            name = self._given.name
            return {name: Page(name, self._docs.url, _stamp(self._given.stat()))}
        found: dict[str, Page] = {}
        total = 0
        for source, status in self._walk():
            url = page_url(self._docs.url, source, by_sphinx=self._by_sphinx)
            found[source] = Page(source, url, _stamp(status) if status else "")
            total += status.st_size if status and status.st_size <= MAX_PAGE_BYTES else 0
            if len(found) > MAX_PAGES or total > MAX_TOTAL_BYTES:
                limit = f"{MAX_PAGES:,} pages or {MAX_TOTAL_BYTES // 1_000_000} MB"
                raise Unavailable(f"it is over the limit of {limit}. Name a smaller folder.")
        return found

    def fetch(self, page: Page, stamp: str | None) -> Content:
        path = Path(os.path.realpath(self._root / page.source))
        if not path.is_relative_to(self._root):
            raise Unreadable("it is a link out of the folder")
        try:
            if not stat.S_ISREG(path.stat().st_mode):  # Opening a pipe would wait for ever.
                raise Unreadable("it is not a file that can be opened")
            with path.open("rb") as file:
                return Content(file.read(MAX_PAGE_BYTES + 1), self._format(page), page.stamp)
        except OSError as error:
            raise Unreadable(f"it cannot be opened ({error.strerror})") from error

    def _format(self, page: Page) -> Format:
        format = FORMATS.get(Path(page.source).suffix.lower(), "text")
        return "rst" if format == "text" and self._by_sphinx else format

    def _walk(self, folder: str = "") -> Iterator[tuple[str, os.stat_result | None]]:
        """A link has no status, since its target may change when it does not."""
        try:
            entries = sorted(os.scandir(self._root / folder), key=lambda entry: entry.name)
        except OSError as error:
            if not folder:
                raise Unavailable(f"it cannot be listed ({error.strerror}).") from error
            yield folder, None
            return
        for entry in (each for each in entries if not _NOT_DOCS.fullmatch(each.name)):
            source = folder + entry.name
            is_page = f".{source.rpartition('.')[2].lower()}" in FORMATS
            if entry.is_dir(follow_symlinks=False):
                yield from self._walk(f"{source}/")
            elif entry.is_symlink():
                # One that stays inside leads to what is read under its own name.
                target = Path(os.path.realpath(entry))
                if not target.is_relative_to(self._root) and (is_page or target.is_dir()):
                    yield source, None
            elif is_page and source.isprintable():
                yield source, entry.stat()
            else:
                self.other_files.append(source)


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
