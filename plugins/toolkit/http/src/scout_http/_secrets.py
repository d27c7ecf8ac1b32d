"""Reads secrets from the environment, and keeps them out of messages."""

import os
import re
from collections.abc import Iterable
from urllib.parse import quote

from scout_core import ConfigError


def secret_from(variable: str, what: str, *, error: type[Exception] = ConfigError) -> str:
    """The value of an environment variable. `what` names it for the user: "the bot's token"."""
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", variable):
        # It may well be the secret itself, so it is not repeated.
        raise error(f"scout.yaml must name the environment variable that holds {what}")
    value = os.environ.get(variable, "").strip()
    if not value:
        shown = variable if variable.isupper() or len(variable) < 12 else f"{variable[:4]}..."
        raise error(f"the environment variable {shown} is not set; set it to {what}")
    if not (value.isascii() and value.isprintable()):
        raise error(f"{variable} has a line break or a character outside ASCII; set it to {what}")
    return value


def redacted(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, "[secret]").replace(quote(secret, safe=""), "[secret]")
    return text
