"""These names are for renderers, notifiers and the web UI."""

from . import _wording as wording
from ._build import digest_of, notices
from ._entries import entry_of, excerpt, one_line, web_address
from ._records import Copy, Digest, Entry, Excerpt, Passage, Project, Renderer
from ._settings import DigestSettings

__all__ = [
    "Copy",
    "Digest",
    "DigestSettings",
    "Entry",
    "Excerpt",
    "Passage",
    "Project",
    "Renderer",
    "digest_of",
    "entry_of",
    "excerpt",
    "notices",
    "one_line",
    "web_address",
    "wording",
]
