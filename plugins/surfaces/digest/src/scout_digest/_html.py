"""Renders the digest as one page, which runs no script and loads nothing."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from scout_core import Workspace, plural

from . import _wording as wording
from ._records import Digest

_TEMPLATES = Environment(
    loader=PackageLoader("scout_digest"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


class Html:
    suffix = ".html"

    def __init__(self, _: Workspace) -> None:
        self._page = _TEMPLATES.get_template("digest.html")

    def render(self, digest: Digest) -> str:
        return self._page.render(digest=digest, wording=wording, plural=plural)
