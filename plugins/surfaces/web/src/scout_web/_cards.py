"""A card: an evaluation as the digest shows it, with what operators have made of it."""

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from scout_core import Evaluation, Row, Status, Violation, sha256
from scout_digest.api import DigestSettings, Entry, entry_of
from scout_gates.api import check_text
from scout_grading.api import Graded, grades_of, learning_notice, standing_grades, summary

from ._conversation import Conversation, conversations
from ._site import Site


@frozen(kw_only=True)
class Card:
    row: Row
    entry: Entry
    own: Graded | None
    """This very evaluation's grade, which speaks for its draft. It may have been undone."""
    standing: Graded | None
    """The last word on the post and project."""
    objections: Sequence[Violation]
    """What the gates say of the correction."""
    notice: str
    conversation: Conversation

    @property
    def evaluation(self) -> Evaluation:
        return self.row.evaluation

    @property
    def done(self) -> bool:
        return self.row.done

    @property
    def muted(self) -> bool:
        return self.row.muted

    @property
    def drawn(self) -> bool:
        return self.row.drawn

    @property
    def correction(self) -> str | None:
        return self.row.correction

    @property
    def earlier_correction(self) -> str | None:
        """A correction of a draft that a rescore has replaced since."""
        text = self.standing.correction if self.standing else None
        return text if text not in (self.correction, self.drafted) else None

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
        if self.earlier_correction and self.drafted:
            given = {**given, "edited_text": self.earlier_correction}
        return {**given, "relevant": self.standing.relevant if self.standing else True}

    @property
    def author_key(self) -> str:
        """The same for all the cards that one mute covers."""
        return sha256(f"{self.evaluation.project} {self.evaluation.post.author_id}")[:16]

    def as_json(self) -> dict[str, Any]:
        """A row of `list --json`, with the operators' marks. Every id is a string."""
        return {
            **self.row,
            "id": str(self.evaluation.id),
            "parent_text": self.evaluation.post.parent_text or None,
            "grade": grade_as_json(self.standing) if self.standing else None,
            "revision": self.revision,
            "drawn": self.drawn,
        }


def grade_as_json(graded: Graded) -> dict[str, Any]:
    fields = graded.as_json()
    ids = {name: str(id) for name, id in fields.items() if name.endswith("_id") and id is not None}
    return {**fields, **ids, "summary": summary(graded)}


def cards_of(site: Site, evaluations: Sequence[Evaluation]) -> list[Card]:
    return cards_from(site, site.inbox.rows(evaluations))


def cards_from(site: Site, rows: Sequence[Row]) -> list[Card]:
    workspace, evaluations = site.workspace, [row.evaluation for row in rows]
    zone = workspace.section(DigestSettings).zone
    platforms = {each.post.platform for each in evaluations}
    notices = {platform: learning_notice(workspace, platform) for platform in platforms}
    with site.store.db.snapshot():
        standing = standing_grades(workspace, evaluations)
        # The grade that stands is nearly always the evaluation's own, and is not read again.
        own = {id: each for id, each in standing.items() if each.about.evaluation_id == id}
        own |= grades_of(workspace, [each.id for each in evaluations if each.id not in own])
        threads = conversations(site, evaluations)

    def card(row: Row) -> Card:
        evaluation = row.evaluation
        return Card(
            row=row,
            entry=entry_of(evaluation, zone),
            own=own.get(evaluation.id),
            standing=standing.get(evaluation.id),
            objections=objections_to(site, evaluation, row.correction) if row.correction else (),
            notice=notices[evaluation.post.platform],
            conversation=threads[evaluation.id],
        )

    return [card(row) for row in rows]


def card_of(site: Site, id: int) -> Card:
    return cards_of(site, [site.evaluation(id)])[0]


def objections_to(site: Site, evaluation: Evaluation, text: str) -> Sequence[Violation]:
    """The content gate's verdict on a reply to the post, by today's dossier, and whatever blocked
    its draft that no other wording would mend, such as the rate cap."""
    dossier = site.dossiers.by_project.get(evaluation.project, evaluation.dossier)
    checked = check_text(text, dossier, site.workspace.platform(evaluation.post.platform))
    blocks = [each for each in evaluation.verdicts if (each.step, each.value) == ("gate", "block")]
    lasting = [v for v in blocks if not (v.by.profile and v.by.profile.target == "output")]
    return [*(Violation(v.reason_codes[0], v.reason) for v in lasting), *checked.violations]
