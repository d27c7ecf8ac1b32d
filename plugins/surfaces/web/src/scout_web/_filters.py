"""The filters with which templates put Scout's messages and excerpts on a page."""

import re
import shlex

from attrs import evolve
from markupsafe import Markup

from scout_core import printable
from scout_digest.api import Excerpt

from ._site import current_workspace

_CODE = re.compile(r"`([^`\n]+)`")
_QUOTED_ADDRESS = re.compile(r"'(\w+://)[^'\s]*'?")
_COMMAND = re.compile(r"^scout (?:-C (?:'[^']*'|\S+) )?")


def advice(message: str, most: int | None = 2000) -> Markup:
    """A message that was written for a terminal, where `this` is code.

    Its commands name the workspace, because nobody knows in which folder the reader stands.
    An address that it quotes, as a fault in scout.yaml does, is hidden: it may hold a secret.
    """
    command = f"scout -C {shlex.quote(str(current_workspace().root.absolute()))} "
    return Markup().join(
        Markup("<code>{}</code>").format(_COMMAND.sub(lambda _: command, part))
        if index % 2
        else _QUOTED_ADDRESS.sub(r"'\1…'", part)
        for index, part in enumerate(_CODE.split(printable(message[:most])))
    )


def uncut(excerpt: Excerpt, text: str) -> Excerpt:
    """The whole text that an excerpt begins, with the same words marked."""
    return evolve(excerpt, text=printable(text.strip()), omitted=0)
