"""Offers corrections as new safe phrasings. Only the operator can put one in a dossier."""

from attrs import frozen

from scout_core import Dossier, Evaluation, Workspace

from ._reading import all_grades
from ._records import ERASED


@frozen
class Phrasing:
    project: str
    evaluation_id: int
    fact_id: str | None
    """This is None if the correction does not reword exactly one fact. It may then be a new
    fact."""
    text: str


def offered_phrasing(evaluation: Evaluation, correction: str, dossier: Dossier) -> Phrasing | None:
    """Return the new wording in a correction of the draft, or None if `dossier` already has it."""
    text, reworded = _spaced(correction), set()
    for segment in evaluation.draft.disclosed(evaluation.dossier) if evaluation.draft else ():
        if (drafted := _spaced(segment.render(evaluation.dossier))) in text:
            text = _spaced(text.replace(drafted, " ", 1))
        elif segment.type == "declarative":
            reworded.add(segment.fact_id)
    known = {_spaced(each).casefold() for fact in dossier.facts for each in fact.phrasings}
    if not any(map(str.isalnum, text)) or text == ERASED or text.casefold() in known:
        return None
    fact = dossier.fact(reworded.pop()) if len(reworded) == 1 else None
    return Phrasing(evaluation.project, evaluation.id, fact.id if fact else None, text)


def offered_phrasings(workspace: Workspace, project: str | None = None) -> list[Phrasing]:
    """Return the phrasings that usable corrections add to today's dossiers, oldest first."""
    dossiers = workspace.dossiers()
    corrections = {
        each.about.evaluation_id: each.grade["edited_text"]
        for each in all_grades(workspace, project)
        if each.row["edited_text"] and not each.exclusion and each.about.project in dossiers
    }
    offers = (
        offered_phrasing(each, corrections[each.id], dossiers[each.project])
        for each in workspace.store.evaluations(list(corrections))
    )
    return list({(o.project, o.fact_id, o.text): o for o in offers if o}.values())


def _spaced(text: str) -> str:
    return " ".join(text.split())
