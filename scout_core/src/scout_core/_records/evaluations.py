"""The outcome for one post and one project: on its way to the store, and read back from it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import Enum, StrEnum, auto
from typing import Any, Literal

from attrs import evolve, field, frozen

from .dossier import Dossier
from .drafts import Draft
from .posts import Post
from .verdicts import Case, Verdict


class Status(StrEnum):
    SURFACED = auto()
    ABSTAINED = auto()
    CRITIC_REJECTED = auto()
    GATE_BLOCKED = auto()
    DRAFTING_FAILED = auto()
    PENDING = auto()
    DECLINED = auto()
    NOT_RELEVANT = auto()
    FAILED = auto()

    @property
    def relevant(self) -> bool:
        return self not in (Status.NOT_RELEVANT, Status.FAILED)

    @property
    def passed_gates(self) -> bool:
        return self in (Status.SURFACED, Status.PENDING, Status.DECLINED)


class Oversight(Enum):
    """A limit on a project's drafts: they need approval, or none is written."""

    NO_DRAFTS = auto()
    APPROVAL = auto()


@frozen
class Label:
    """What a judge or an annotator says of a case. It is not a verdict, and may be revised."""

    name: str
    value: str | None
    """None removes the label."""
    by: str


@frozen
class Assessment:
    """A case on its way through the pipeline. It is `surfaced` until some step says otherwise."""

    case: Case
    status: Status = Status.SURFACED
    score: float = 0.0
    draft: Draft | None = None
    verdicts: tuple[Verdict, ...] = ()
    labels: tuple[Label, ...] = ()
    """Those that this scan gave. `case.labels` has their values, and any corrections."""

    def after(self, verdict: Verdict, **changes: Any) -> "Assessment":
        return evolve(self, verdicts=(*self.verdicts, verdict), **changes)


@frozen(kw_only=True)
class Evaluation:
    """A stored assessment. It never changes, but for its score, status, labels and erasure."""

    id: int
    candidate_id: int
    """Every evaluation of this post for this project shares this id."""
    post_key: int
    scan_id: int
    post: Post
    dossier: Dossier
    """The revision that was in force."""
    score: float
    status: Status
    draft: Draft | None
    """The last draft that was written, usable or not."""
    verdicts: tuple[Verdict, ...]
    keywords: tuple[str, ...]
    evaluated_at: datetime
    edited: bool = False
    answered: bool = False
    """Whether one of the dossier's team has replied to the post."""
    backfill: bool = False
    """Whether the post was found by a look-back, and so raises no alert."""
    erased: bool = False
    labels: Mapping[str, str] = field(factory=dict, hash=False)
    """The labels that its post now has for this project, corrections included."""
    labelled_by: Mapping[str, str] = field(factory=dict, hash=False)
    """The judge or annotator that last gave each label."""
    corrected_labels: tuple[str, ...] = ()
    """The names of those that an operator has set."""
    renamed_to: str = ""
    """The project's present name, if that is no longer the one in `dossier`."""
    thread_name: str = ""
    """What a `ThreadStore` calls its thread."""

    @property
    def thread_id(self) -> str:
        """From its source, or else the id of its furthest parent. It is unique on its platform."""
        return self.thread_name or self.post.thread_id or self.post.parent_id or self.post.id

    @property
    def project(self) -> str:
        return self.renamed_to or self.dossier.project

    @property
    def relevant(self) -> bool:
        return self.status.relevant

    @property
    def intent(self) -> str | None:
        return self.labels.get("intent")

    @property
    def follow_up(self) -> bool:
        """Whether it replies to the team, in a thread that was relevant."""
        return self.labels.get("reply_to") == "team"

    @property
    def usable_draft(self) -> Draft | None:
        return self.draft if self.status in (Status.SURFACED, Status.PENDING) else None

    @property
    def reply(self) -> str | None:
        """The text to paste, if there is a usable draft."""
        return self.usable_draft.render(self.dossier) if self.usable_draft else None

    @property
    def reason_codes(self) -> list[str]:
        return list(dict.fromkeys(code for each in self.verdicts for code in each.reason_codes))

    @property
    def why_no_draft(self) -> str:
        stops = ("abstain", "reject", "block", "failed")
        reasons = [verdict.reason for verdict in self.verdicts if verdict.value in stops]
        return "" if self.usable_draft else " ".join(reasons)

    def row(self) -> dict[str, Any]:
        """The form that `list --json` prints."""
        post = self.post
        return {
            "id": self.id,
            "project": self.project,
            "platform": post.platform,
            "post_id": post.id,
            "author": post.author,
            "text": post.text,
            "url": post.url or None,
            "created_at": post.created_at and post.created_at.isoformat().replace("+00:00", "Z"),
            "score": self.score,
            "relevant": self.relevant,
            "status": self.status.value,
            "draft": self.reply,
            "facts": list(self.usable_draft.fact_ids) if self.usable_draft else [],
            "reason_codes": self.reason_codes,
            "keywords": list(self.keywords),
            "edited": self.edited,
            "answered": self.answered,
            "intent": self.intent,
            "labels": dict(self.labels),
            "thread_id": self.thread_id,
        }


@frozen
class Section:
    """A titled part of an explanation, as labelled lines of plain text."""

    title: str
    lines: Sequence[tuple[str, str]]


@frozen
class Check:
    """One finding about the workspace's health."""

    subject: str
    outcome: Literal["ok", "warning", "error"]
    message: str
    """What was found and, unless all is well, how to fix it."""
