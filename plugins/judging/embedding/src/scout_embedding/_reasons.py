"""The sentence that says why. It is stored with one post, so it never quotes another."""

from scout_core import Case

from ._reader import Evidence

_FITS = 0.2


def reason_for(case: Case, evidence: Evidence, relevant: bool) -> str:
    if not case.hits.matched:
        return _without_keyword(evidence, relevant)
    mentions = f"It mentions {', '.join(case.hits.matched)}"
    if choice := evidence.choice:
        verb = "keep" if choice.keep else "drop"
        return f"{mentions}, and belongs to a group of posts that {choice.actor} chose to {verb}."
    if not relevant:
        return f"{mentions}, but {_against(evidence)}."
    if evidence.similarity > _FITS or evidence.example:
        return f"{mentions}, and the rest fits {_anchor(evidence)}."
    if evidence.lenient_logit > max(evidence.alone_logit, 0):
        return f"{mentions}, and is like other posts that fit the description."
    return f"{mentions}."


def _against(evidence: Evidence) -> str:
    if evidence.counterexample and evidence.lenient_logit >= 0:
        return "is more like a not_relevant example"
    if evidence.field:
        return f"seems to be about {evidence.field}"
    if evidence.lenient_logit >= 0:
        return "that is a weak keyword, and little else fits the description"
    if evidence.lowercase:
        return "as an ordinary word rather than a name"
    if evidence.lenient_logit < evidence.alone_logit:
        return "is most like posts that use it in another sense"
    return "nothing else in it fits the description"


def _without_keyword(evidence: Evidence, relevant: bool) -> str:
    if relevant:
        return f"It has no keyword, but its meaning is close to {_anchor(evidence)}."
    if evidence.counterexample:
        return "It is more like a not_relevant example."
    return "It has no keyword, and seems to be about something else."


def _anchor(evidence: Evidence) -> str:
    return "one of the dossier's examples" if evidence.example else "the description"
