"""The verdict and the label of a post that names a rival."""

from collections.abc import Sequence
from functools import lru_cache

from scout_core import Assessment, Case, Dossier, Judgment, Keyword, Workspace
from scout_keywords.api import Finder

from ._wording import OURS, RIVAL, compares, wants_alternative

_SCORE = 0.8
_LONGEST_LABEL = 100


class RivalLabel:
    values = ()

    def __init__(self, _: Workspace) -> None:
        pass

    def annotate(self, assessments: Sequence[Assessment]) -> list[str | None]:
        found = (_finding(each.case) if each.status.relevant else None for each in assessments)
        return [each and each[0][:_LONGEST_LABEL] for each in found]


def judge(case: Case) -> Judgment | None:
    if finding := _finding(case):
        return Judgment(_SCORE, True, reason=finding[1])
    if case.hits.matched:
        return None
    return Judgment(0, False, reason=f"It only mentions {', '.join(case.hits.rivals)}, a rival.")


def _finding(case: Case) -> tuple[str, str] | None:
    """The rival for which the post is relevant, and the reason."""
    dossier = case.dossier
    for rival in (each for each in dossier.rivals if each.text in case.hits.rivals):
        text = _masked(_masked(case.post.text, _finder((rival,)), RIVAL), _ours(dossier), OURS)
        if compares(text):
            return rival.text, f"It compares {dossier.title} with {rival.text}, a rival."
        if wants_alternative(text):
            return rival.text, f"Its author wants an alternative to {rival.text}, a rival."
    return None


@lru_cache(maxsize=1024)
def _finder(words: tuple[Keyword, ...]) -> Finder:
    return Finder(words)


@lru_cache(maxsize=256)
def _ours(dossier: Dossier) -> Finder:
    """Finds the project's names. Its other keywords may be topics, which a rival shares."""
    titles = {dossier.title.casefold(), dossier.project.casefold()}
    words = dossier.keywords + dossier.weak_keywords
    names = [word for word in words if any(word.text.casefold() in each for each in titles)]
    return Finder(names or [dossier.title])


def _masked(text: str, finder: Finder, mask: str) -> str:
    parts, done = list[str](), 0
    for start, end in finder.spans(text):
        parts += (text[done:start], mask)
        done = end
    return "".join([*parts, text[done:]])
