"""The outcome for one post and one project: on its way to the store, and read back from it."""

from collections.abc import Sequence
from datetime import datetime
from enum import Enum, StrEnum, auto
from typing import Any, Literal

from attrs import evolve, frozen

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
    """How far a project's drafts may go by themselves, short of surfacing."""

    NO_DRAFTS = auto()
    APPROVAL = auto()


@frozen
class Assessment:
    """A case on its way through the pipeline. It is `surfaced` until some step says otherwise."""

    case: Case
    status: Status = Status.SURFACED
    score: float = 0.0
    draft: Draft | None = None
    verdicts: tuple[Verdict, ...] = ()

    def after(self, verdict: Verdict, **changes: Any) -> "Assessment":
        return evolve(self, verdicts=(*self.verdicts, verdict), **changes)


@frozen(kw_only=True)
class Evaluation:
    """A stored assessment. It never changes, but for `score`, `status` and what erasure takes."""

    id: int
    candidate_id: int
    """Shared by every evaluation of this post for this project."""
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
    """Whether the post came from a look-back, and so is no news."""
    erased: bool = False

    @property
    def project(self) -> str:
        return self.dossier.project

    @property
    def relevant(self) -> bool:
        return self.status.relevant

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
