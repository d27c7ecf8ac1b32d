"""These names add pages, done marks and highlighting to `workspace.reader`."""

from ._gradebook import Gradebook
from ._inbox import Inbox, Page, inbox
from ._words import highlights

__all__ = ["Gradebook", "Inbox", "Page", "highlights", "inbox"]
