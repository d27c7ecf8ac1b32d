"""An operator's answer to a post: the draft that it would give, and its way into the dossier."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from attrs import field, frozen

from scout_core import (
    Dossier,
    Draft,
    Evaluation,
    Fact,
    Platform,
    Post,
    ScoutError,
    Search,
    Segment,
    Status,
    Violation,
    Workspace,
    log,
    printable,
)
from scout_docs.api import find_passage
from scout_dossiers.api import fact_id
from scout_gates.api import check_draft
from scout_rescore.api import rescore

from ._admissibility import is_quotation, names_a_person
from ._candidates import Candidate, read_candidates
from ._claims import Claim, spaced
from ._collecting import ids_in_use
from ._promotion import Promotion
from ._tables import belongs_to

MOST_CHARACTERS = 2000
_MOST_REDRAFTED = 1000


@frozen(kw_only=True)
class Wording:
    """What the operator has chosen or typed."""

    text: str = field(converter=spaced)
    question: str = field(converter=spaced)
    passage: str = ""
    """The id of the passage that the text is from."""
    keeps_quotation: bool = False
    """Whether the operator has confirmed that the author's words may stay for good."""


@frozen
class Added:
    candidate: Candidate
    drafted: Sequence[Evaluation]
    """The new evaluations of the waiting posts that the fact answers."""


class NewFact:
    """Making one stores nothing, not even a vector: the question is the post's until `add`."""

    def __init__(
        self,
        workspace: Workspace,
        project: str,
        evaluation: Evaluation | None,
        wording: Wording,
        actor: str,
    ) -> None:
        if evaluation and evaluation.erased:
            raise ScoutError("that post was erased")
        self._workspace, self._evaluation = workspace, evaluation
        self._wording, self._actor = wording, actor
        self._dossier = dossier = workspace.dossier(project)
        self._post = evaluation.post if evaluation else None
        self._passage = (
            find_passage(workspace, dossier, wording.passage) if wording.passage else None
        )
        passage = self._passage
        self._is_from_docs = bool(passage and passage.says(wording.text))
        sources = [] if self._is_from_docs else [actor]
        earlier = read_candidates(workspace, belongs_to(project))
        self.claim = Claim(
            fact_id=fact_id(wording.text, ids_in_use(dossier, earlier)),
            text=wording.text,
            questions=(wording.question,),
            source=", after ".join([*sources, passage.source] if passage else sources),
            passage=wording.passage,
            link=passage.url if passage else "",
        )

    @property
    def quotes_the_post(self) -> bool:
        return bool(self._post and is_quotation(self._wording.question, self._post))

    @property
    def draft(self) -> str:
        if not self.claim.text:
            return ""
        dossier = self.claim.added_to(self._dossier)
        platform = self._workspace.platform(self._post.platform if self._post else "any")
        return draft_of(dossier.facts[-1], dossier, platform)

    def problems(self) -> Iterator[str]:
        """Yield each reason why it cannot be added, but for a quotation that is unconfirmed."""
        wording, post = self._wording, self._post
        typed = wording.text + wording.question
        if not wording.text:
            yield "Pick some sentences, or write the answer."
        elif len(typed) > MOST_CHARACTERS:
            yield f"A fact and its question may have {MOST_CHARACTERS:,} characters."
        elif printable(typed) != typed:
            yield "It has a control character."
        elif wording.passage and not self._passage:
            yield "That passage has changed. Run `scout docs read`, and start again."
        else:
            violations = Promotion(self._workspace).check(self.claim, self._dossier, self._private)
            yield from (each.message for each in violations or self._too_long())
        if not wording.question:
            yield "Give the question that it answers, so that Scout can match posts to it."
        elif post and names_a_person(wording.question, self._dossier, post):
            yield "The question names somebody. Reword it."

    def add(self) -> Added:
        """Put it in the dossier, and draft the posts that wait. Raises `ScoutError` if refused."""
        if problems := list(self.problems()):
            raise ScoutError(" ".join(problems))
        if self.quotes_the_post and not self._wording.keeps_quotation:
            raise ScoutError(
                "The question is in the author's words, and a dossier is never erased. "
                "Reword it, or confirm that it may stay."
            )
        project, id = self._dossier.project, self._evaluation.id if self._evaluation else None
        promotion = Promotion(self._workspace)
        candidate = promotion.accept(project, self.claim, self._actor, id, self._private)
        try:
            return Added(candidate, self._redraft())
        except ScoutError as error:
            log.warning("the fact was added, but no post was drafted again: %s", error)
            return Added(candidate, ())

    @property
    def _private(self) -> Post | None:
        """The post that the text must not quote. What the docs say is not the author's."""
        return None if self._is_from_docs else self._post

    def _too_long(self) -> list[Violation]:
        """The post's own platform may allow less than the default."""
        if self._post is None:
            return []
        draft = Draft("answer", (Segment("declarative", self.claim.text, self.claim.fact_id),))
        platform = self._workspace.platform(self._post.platform)
        return check_draft(draft, self.claim.added_to(self._dossier), platform)

    def _redraft(self) -> list[Evaluation]:
        """A post that has a correction keeps it, and one that the team answered needs no draft."""
        workspace, project = self._workspace, self._dossier.project
        search = Search(view="open", project=project, statuses=(Status.ABSTAINED,))
        rows = list(workspace.reader.find(search, _MOST_REDRAFTED))
        rows += workspace.reader.rows([self._evaluation] if self._evaluation else [])
        waiting = {
            row.evaluation.candidate_id
            for row in rows
            if not (row.correction or row.evaluation.answered)
        }
        ever = datetime.fromtimestamp(0, UTC)
        changed = rescore(workspace, since=ever, project=project, only=waiting).changed
        evaluations = workspace.store.evaluations(changed)
        fact = self.claim.fact_id
        return [e for e in evaluations if e.usable_draft and fact in e.usable_draft.fact_ids]


def draft_of(fact: Fact, dossier: Dossier, platform: Platform) -> str:
    """Word a fact as the `facts` drafter does, which leaves out a link that does not fit."""
    statement = Segment("declarative", fact.text, fact.id)
    links = [Segment("resource", resource_id=id) for id in fact.resources]
    whole, bare = Draft("answer", (statement, *links)), Draft("answer", (statement,))
    return (bare if check_draft(whole, dossier, platform) else whole).render(dossier)
