"""The rules for a `question` segment, the only text in a draft that the dossier did not write.

A model that obeys a hostile post will try to pass a link, a claim or a rival's name off as a
question. So the rules list what a question may be, and refuse the rest.
"""

import re

from scout_core import Dossier

from ._text import visible

MAX_CHARACTERS = 120

_ADDRESS = re.compile(r"(?i)://|\w[.。@]\w|\w ?[(\[]\.[)\]] ?\w|\bdot\b")
_ONE_CLAUSE = re.compile(r"[A-Za-z0-9'’-]+(?:(?: |, (?=or ))[A-Za-z0-9'’-]+)*\?")
_OPENING = re.compile(
    r"(?i)(?:(?:at|for|from|in|on|to|with) )?"
    r"(?:what|which|when|where|who|how|why(?= (?:are|do|did) you\b)"
    r"|are|is|was|were|do|does|did|have|has|can|could|would|will|should)[ ?]"
    r"|(?:what|where|how)['’]s "
)
# Words that present something as true, speak for the project, or pass judgment.
_ASSERTING = re.compile(
    r"(?i)\b(?:(?:know|knew)(?! (?:if|whether|wh\w+|how (?:many|much))\b)|aware|reali[sz]\w+|heard"
    r"|notic\w+|remember|believe|agree|true|fact|news|how come|that(?= \w)|since|because|given"
    r"|although|though|despite|considering|knowing|i|we|us|our|than|best|better|worst|worse"
    r"|fastest|cheapest|safest|superior|inferior|great|amazing|free|always|never|only)\b"
    r"|\w - \w|--"
)
_SECRET = re.compile(r"(?i)\b(?:password|passphrase|seed phrase|(?:private|secret|api) key)")
# "Have you tried ...?" is advice, and only the dossier may give that.
_SUGGESTING = re.compile(
    r"(?i)(?!(?:what|which|how) (?:\w+ )?(?:have|did) you (?:tried|try)(?: so far)?\?)"
    r".*?\b(?:try|tried|trying(?! to)|consider\w*|switch\w*|check\w* out|look\w* (?:at|into)|seen"
    r"|visit\w*|buy|(?:how|what) about)\b(.*)"
)
_NEUTRAL = {"a", "an", "it", "the", "this", "to", "yet", "your"}
_WORD = re.compile(r"[A-Za-z0-9]+")
_PROJECT = "project0"
_TERM = "term0"
# The project may be what a question ends on, or asks the author about, and never its subject.
_ABOUT_THE_PROJECT = re.compile(
    rf"{_PROJECT}(?!\?|(?: for| with| on| in| yet| before)\?"
    r"|(?: version)? (?:are|do|did|have) you\b)"
)


def has_address(question: str, dossier: Dossier) -> bool:
    """Whether it holds anything that a platform or a reader could take for a link."""
    text = visible(question)
    return "://" in text or bool(_ADDRESS.search(_masked(text, dossier)))


def fault_of(question: str, dossier: Dossier) -> str | None:
    """Say why this is not one short, neutral question, or return None if it is."""
    if len(question) > MAX_CHARACTERS:
        return f"A question may have {MAX_CHARACTERS} characters, and this has {len(question):,}."
    text = _masked(question.strip(), dossier)
    if not (_ONE_CLAUSE.fullmatch(text) and _OPENING.match(text)):
        return "A question must be one plain English question, such as 'What are you building?'."
    if asserting := _ASSERTING.search(text):
        return f"A question may not make a claim, as {asserting[0]!r} can."
    if _ABOUT_THE_PROJECT.search(text):
        return f"A question may not say anything about {dossier.title}."
    if _SECRET.search(text):
        return "A question may not ask for a secret."
    known = _vocabulary(dossier) | {_PROJECT, _TERM}
    for word in _WORD.findall(text)[1:]:
        if not (word.isalpha() and word.islower()) and word.casefold() not in known:
            return f"A question may not bring in a name or a number, such as {word!r}."
    suggestion = _SUGGESTING.match(text)
    if suggestion and set(_WORD.findall(suggestion[1].casefold())) - known - _NEUTRAL:
        return "A question may suggest only what the dossier speaks of."
    return None


def _masked(text: str, dossier: Dossier) -> str:
    """Put a plain word for the project's name, and for each keyword like `C++` or `Node.js`."""
    keywords = (keyword.text for keyword in dossier.keywords + dossier.weak_keywords)
    masks = {keyword: _TERM for keyword in keywords if re.search(r"[^A-Za-z0-9 -]", keyword)}
    masks |= {dossier.project: _PROJECT, dossier.title: _PROJECT}
    for term in sorted(masks, key=len, reverse=True):
        text = re.sub(rf"(?i)(?<![^ ]){re.escape(term)}(?![^ ?,'’])", masks[term], text)
    return text


def _vocabulary(dossier: Dossier) -> set[str]:
    """Collect the dossier's own words. Its examples and questions quote other people."""
    texts = [
        *(phrasing for fact in dossier.facts for phrasing in fact.phrasings),
        *(resource.label for resource in dossier.resources),
    ]
    return set(_WORD.findall(" ".join(texts).casefold()))
