"""Where a file of the docs is published."""

import re
from pathlib import PurePosixPath
from urllib.parse import quote

_REPOSITORY = re.compile(r"/(?:blob|tree|src/branch)/")


def is_repository(url: str) -> bool:
    """Whether it shows the files themselves, as GitHub and GitLab do."""
    return bool(_REPOSITORY.search(url))


def page_url(base: str, source: str, *, by_sphinx: bool) -> str:
    """As Sphinx, MkDocs or a repository would publish it, unless `base` has a `{page}`."""
    if not base:
        return ""
    path = PurePosixPath(quote(source, errors="replace"))
    stem = str(path.with_suffix(""))
    if "{page}" in base:
        return re.sub(r"/index/$", "/", base.replace("{page}", stem))
    base = base.rstrip("/")
    if is_repository(base):
        return f"{base}/{path}"
    if path.suffix == ".rst" or (by_sphinx and path.suffix != ".html"):
        return f"{base}/{stem}.html"
    if path.suffix.startswith(".m"):
        return re.sub(r"(?i)/(?:index|readme)/$", "/", f"{base}/{stem}/")
    return f"{base}/{path}"


def with_anchor(url: str, anchor: str) -> str:
    return f"{url.partition('#')[0]}#{quote(anchor, safe=':')}" if url and anchor else url
