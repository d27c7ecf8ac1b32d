"""The public names of the digest, for renderers, notifiers and the web UI."""

from . import _wording as wording
from ._build import digest_of, notices
from ._entries import entry_of, excerpt, one_line, web_address
from ._records import Copy, Digest, Entry, Excerpt, Project, Renderer
from ._settings import DigestSettings
from ._wording import OUTCOMES

__all__ = [
    "OUTCOMES", "Copy", "Digest", "DigestSettings", "Entry", "Excerpt", "Project", "Renderer",
    "digest_of", "entry_of", "excerpt", "notices", "one_line", "web_address", "wording",
]  # fmt: skip
