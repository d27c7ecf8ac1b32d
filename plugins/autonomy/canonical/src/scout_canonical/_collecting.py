"""Finds the candidates that corrections, proposed facts and READMEs offer."""

from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from scout_core import Dossier, Fact, Workspace
from scout_dossiers.api import fact_id
from scout_grading.api import offered_phrasings

from ._candidates import Candidate, Origin, read_candidates
from ._claims import Claim
from ._promotion import AUTOMATIC, Promotion, fingerprint
from ._tables import belongs_to

type Offer = tuple[Claim, Origin, int | None]
"""The number is the id of the evaluation whose draft was corrected, if any."""


def collect(workspace: Workspace, project: str, readme: Sequence[Fact] = ()) -> Iterator[Candidate]:
    """Propose whatever is on offer, unless it is in the dossier or has ever been a candidate."""
    promotion, dossier = Promotion(workspace), workspace.dossier(project)
    promotion.position(project)
    earlier = read_candidates(workspace, belongs_to(project))
    seen = {each.words_sha256 for each in earlier}
    seen |= {fingerprint(text) for fact in dossier.facts for text in fact.phrasings}
    taken = ids_in_use(dossier, earlier)
    for claim, origin, evaluation_id in _offers(workspace, dossier, readme):
        if (key := fingerprint(claim.text)) not in seen:
            claim = evolve(claim, fact_id=claim.fact_id or fact_id(claim.text, taken))
            seen.add(key)
            taken.add(claim.fact_id)
            yield promotion.propose(project, claim, origin, AUTOMATIC, evaluation_id)


def ids_in_use(dossier: Dossier, candidates: Iterable[Candidate]) -> set[str]:
    waiting = {each.claim.fact_id for each in candidates if each.is_open and each.claim}
    return waiting | {fact.id for fact in (*dossier.facts, *dossier.proposed_facts)}


def _offers(workspace: Workspace, dossier: Dossier, readme: Sequence[Fact]) -> Iterator[Offer]:
    for each in offered_phrasings(workspace, dossier.project):
        source = f"a correction of evaluation {each.evaluation_id}"
        claim = Claim(
            fact_id=each.fact_id or "", text=each.text, rewords=bool(each.fact_id), source=source
        )
        yield claim, "correction", each.evaluation_id
    for fact in (*dossier.proposed_facts, *readme):
        claim = Claim(
            fact_id=fact.id,
            text=fact.text,
            questions=fact.questions,
            resources=fact.resources,
            source=fact.source or "proposed_facts",
        )
        yield claim, "readme", None
