"""The part of a text that the model reads."""

import re
import unicodedata
from functools import lru_cache

# Addresses and mentions cost many tokens and say little. Keywords are still found in them.
_NOISE = re.compile(r"https?://\S+|\bRT @[\w.-]+:?|(?<!\S)@[a-z0-9_][\w.-]*")
_HASHTAG = re.compile(r"(?<!\w)#(\w+)")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=2048)  # A batch is prepared, judged and labelled.
def prose(text: str) -> str:
    """Drop links and mentions, and spell `#OpenSource` as words."""
    text = _NOISE.sub(" ", unicodedata.normalize("NFKC", text))
    return " ".join(_HASHTAG.sub(lambda tag: _HUMP.sub(" ", tag[1]), text).split())
