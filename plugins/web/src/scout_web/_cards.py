"""A card: an evaluation as the digest shows it, with what operators have made of it."""

from collections.abc import Collection, Sequence
from typing import Any

from attrs import frozen

from scout_core import Dossier, Evaluation, Status, Violation, sha256
from scout_digest.api import DigestSettings, Entry
from scout_digest.internal import entry_of
from scout_gates.api import check_text
from scout_grading.api import Graded, grades_of, learning_notice, standing_grades, summary

from ._desk import Desk
from ._done import done_among


@frozen(kw_only=True)
class Card:
    evaluation: Evaluation
    entry: Entry
    own: Graded | None
    """This very evaluation's grade, which speaks for its draft. It may have been undone."""
    standing: Graded | None
    """The last word on the post and project."""
    done: bool
    muted: bool
    drawn: bool
    """Whether the grading queue drew it at random."""
    correction: str | None
    objections: Sequence[Violation]
    """What the gates say of the correction."""
    notice: str

    @property
    def revision(self) -> int:
        return self.own.revision if self.own else 0

    @property
    def action(self) -> str | None:
        """`accept` or `fail`, if the operator judged more than relevance."""
        return (
            self.own.grade["action_judgment"] if self.own and not self.own.needs_regrade else None
        )

    @property
    def gradable(self) -> bool:
        return self.evaluation.status is not Status.FAILED and not self.evaluation.erased

    @property
    def drafted(self) -> str:
        """The text of the last draft, usable or not."""
        draft = self.evaluation.draft
        return draft.render(self.evaluation.dossier) if draft and draft.posture != "abstain" else ""

    @property
    def reply(self) -> str | None:
        """The text to copy. A draft that waits for approval has none."""
        waits = self.evaluation.status is Status.PENDING
        return None if waits else self.correction or self.evaluation.reply

    @property
    def cause(self) -> dict[str, Any]:
        """What the causal form starts from."""
        given = self.own.grade if self.own and self.action == "fail" else {}
        return {**given, "relevant": self.standing.relevant if self.standing else True}

    @property
    def author_key(self) -> str:
        """The same for all the cards that one mute covers."""
        return sha256(f"{self.evaluation.project} {self.evaluation.post.author_id}")[:16]

    def as_json(self) -> dict[str, Any]:
        """A row of `list --json`, with the operators' marks. Every id is a string."""
        return {
            **self.evaluation.row(),
            "id": str(self.evaluation.id),
            "parent_text": self.evaluation.post.parent_text or None,
            "grade": grade_as_json(self.standing) if self.standing else None,
            "revision": self.revision,
            "done": self.done,
            "muted": self.muted,
            "drawn": self.drawn,
        }


def grade_as_json(graded: Graded) -> dict[str, Any]:
    fields = graded.as_json()
    ids = {name: str(id) for name, id in fields.items() if name.endswith("_id") and id is not None}
    return {**fields, **ids, "summary": summary(graded)}


def cards_of(
    desk: Desk, evaluations: Sequence[Evaluation], drawn: Collection[int] = ()
) -> list[Card]:
    workspace, dossiers = desk.workspace, desk.dossiers.by_project
    zone = workspace.section(DigestSettings).zone
    with desk.store.db.snapshot():
        own = grades_of(workspace, [each.id for each in evaluations])
        standing = standing_grades(workspace, evaluations)
        done = done_among(workspace, evaluations)

    def card(evaluation: Evaluation, dossier: Dossier) -> Card:
        graded, platform = own.get(evaluation.id), evaluation.post.platform
        correction = graded.grade["edited_text"] if graded and not graded.needs_regrade else None
        return Card(
            evaluation=evaluation,
            entry=entry_of([evaluation], 1, zone),
            own=graded,
            standing=standing.get(evaluation.id),
            done=evaluation.candidate_id in done,
            muted=dossier.mutes(evaluation.post),
            drawn=evaluation.id in drawn,
            correction=correction,
            objections=objections_to(desk, evaluation, correction) if correction else (),
            notice=learning_notice(workspace, platform),
        )

    return [card(each, dossiers.get(each.project, each.dossier)) for each in evaluations]


def card_of(desk: Desk, id: int) -> Card:
    return cards_of(desk, [desk.evaluation(id)])[0]


def objections_to(desk: Desk, evaluation: Evaluation, text: str) -> Sequence[Violation]:
    """The content gate's verdict on a reply to the post, by today's dossier."""
    dossier = desk.dossiers.by_project.get(evaluation.project, evaluation.dossier)
    return check_text(text, dossier, desk.workspace.platform(evaluation.post.platform)).violations
