"""Notices when many posts are in a language that the model cannot read."""

import heapq
import re
from collections import Counter
from collections.abc import Collection, Iterable
from zlib import crc32

from ._files import REPOSITORY, ModelFiles
from ._prose import prose

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_SAMPLE, _FEWEST, _CHARACTERS = 200, 20, 300
_MANY = 0.25
_FEWEST_LETTERS = 15
_ENGLISH = re.compile(
    r"(?i)\b(the|and|of|to|for|with|from|is|are|it|this|that|you|my|not|how|what|why|when|can|"
    r"have|be|or|at|but|just|using)\b"
)
_NOT_ENGLISH = re.compile(
    r"(?i)[^\W\d_a-z]|\b(de|el|la|en|que|por|con|los|com|um|le|les|un|une|est|il|di|che|der|die|das|"
    r"und|ich|ist|nicht|mit|het|een|van|yang|dan|ini|nie|na|se|je|ve|bir|ja|och|og|ng|ang)\b"
)
# The identifier tells these apart, and models' cards do not.
_READ_AS = {"pcm": "en", "ary": "ar", "arz": "ar", "wuu": "zh", "yue": "zh", "nb": "no", "nn": "no"}


class PostSample:
    """An even sample of the texts that it is shown, whatever their order."""

    def __init__(self) -> None:
        self._kept: list[tuple[int, str]] = []

    def add(self, texts: Iterable[str]) -> None:
        starts = (text[:_CHARACTERS] for text in texts)
        hashed = ((crc32(text.encode(errors="replace")), text) for text in starts)
        self._kept = heapq.nsmallest(_SAMPLE, {*self._kept, *hashed})

    def take(self) -> list[str]:
        """Empty it, unless it holds too few texts to tell anything by."""
        if len(self._kept) < _FEWEST:
            return []
        taken, self._kept = self._kept, []
        return [text for _, text in taken]


def language_advice(texts: Collection[str], files: ModelFiles) -> str:
    """A line for the user, or '' if the model reads most of the texts or does not say."""
    known = _languages_of(files)
    doubtful = [text for text in map(prose, texts) if sum(map(str.isalpha, text)) > _FEWEST_LETTERS]
    if "en" in known:  # The identifier takes most of a second to load, so this spares most scans.
        doubtful = [text for text in doubtful if _NOT_ENGLISH.search(text)]
        doubtful = [text for text in doubtful if not _ENGLISH.search(text)]
    if not known or len(doubtful) < _MANY * len(texts):
        return ""
    import py3langid  # type: ignore[import-untyped]

    found = (_plain(py3langid.classify(text)[0]) for text in doubtful)
    unread = Counter(language for language in found if language not in known)
    if unread.total() < _MANY * len(texts):
        return ""
    commonest = ", ".join(each for each, n in unread.most_common(3) if 10 * n > unread.total())
    other = MULTILINGUAL if known == {"en"} else "a model that can"
    return (
        f"At least {unread.total() / len(texts):.0%} of recent posts are in languages that "
        f"{files.name} cannot read ({commonest or 'various'}), so their scores are unreliable. "
        f"In scout.yaml, set `embedding.model` to {other}."
    )


def _languages_of(files: ModelFiles) -> set[str]:
    """Those that the model's card lists."""
    if files.name == REPOSITORY:
        return {"en"}
    try:
        card = (files.tokenizer.parent / "README.md").read_text(encoding="utf-8")
    except (OSError, UnicodeError):
        return set()
    # Only these keys are parsed, since a card may list thousands of benchmark results.
    keys = re.findall(r"(?m)^language(?:_bcp47)?:(.*(?:\n *- .*)*)", card.partition("\n---")[0])
    return {_plain(code) for each in keys for code in re.findall(r"\b[a-z]{2,3}\b(?:-\w+)?", each)}


def _plain(code: str) -> str:
    language = code.partition("-")[0]
    return _READ_AS.get(language, language)
