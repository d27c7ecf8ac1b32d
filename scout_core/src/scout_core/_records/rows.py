"""What a reader is asked for, and the rows that it answers with."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar

from attrs import field, frozen

from .._errors import ConfigError
from .evaluations import Evaluation, Status
from .posts import Platform

MAX_SEARCH_CHARACTERS = 500

VIEWS = {
    "relevant": "all that the judge kept",
    "open": "relevant, and not answered, done, muted or graded not relevant",
    "reply": "open, and needs a reply: one post for each thread, the most urgent first",
    "review": "open, and not yet graded",
    "answer": "graded relevant, and not answered, done or muted",
    "misses": "dropped, and not yet graded",
    "teach": "what to grade next",
    "done": "marked as done",
    "all": "everything",
}


def _statuses(names: Iterable[str]) -> tuple[Status, ...]:
    try:
        return tuple(map(Status, names))
    except ValueError:
        raise ConfigError(f"status: expected one of {', '.join(Status)}") from None


@frozen(kw_only=True)
class Search:
    """Selects among the latest evaluations of each post and project, erased posts aside."""

    view: str = "relevant"
    text: str = ""
    """Words, "quoted phrases", prefixes such as back*, and -words to leave out. Or an id."""
    project: str | None = None
    """None means every project that is not archived."""
    platform: str | None = None
    statuses: tuple[Status, ...] = field(default=(), converter=_statuses)
    labels: Mapping[str, Collection[str]] = field(factory=dict)
    """For each label, such as `intent`, the values that are wanted."""
    since: datetime | None = None
    """Compared with the time when the post was first judged, or last became relevant."""
    until: datetime | None = None
    """Compared like `since`, and not included."""
    ids: Collection[int] | None = None
    """Only these evaluations."""

    def __attrs_post_init__(self) -> None:
        if self.view not in VIEWS:
            raise ConfigError(f"view: expected one of {', '.join(VIEWS)}, not {self.view[:40]!r}")
        if len(self.text) > MAX_SEARCH_CHARACTERS:
            raise ConfigError(f"a search may have {MAX_SEARCH_CHARACTERS} characters")


@frozen(eq=False, repr=False)
class Row(Mapping[str, Any]):
    """An evaluation, with what operators have made of it.

    It has the fields of `list --json`, both as attributes and as the keys of a mapping.
    """

    NEEDS: ClassVar = (
        ("reply_to", "team"),
        *(("intent", each) for each in ("problem", "question", "leaving", "request")),
    )
    """The labels that put a post in the view `reply`, the most urgent first."""

    evaluation: Evaluation
    graded_relevant: bool | None = None
    """The last grade of the post for this project, whichever of its evaluations got it."""
    draft_failed: bool = False
    """Whether an operator failed this evaluation's draft, with a correction or without."""
    correction: str | None = None
    done: bool = False
    muted: bool = False
    drawn: bool = False
    """Whether the view `teach` drew it at random."""
    declared: Platform | None = None
    """What its platform declares, which gives `attribution` and `reply_warning`."""

    @property
    def is_open(self) -> bool:
        """Whether it is in the view `open`."""
        dismissed = self.done or self.muted or self.graded_relevant is False
        evaluation = self.evaluation
        return evaluation.relevant and not (dismissed or evaluation.answered or evaluation.erased)

    @property
    def urgency(self) -> int | None:
        """Its place in `NEEDS`, or None if it needs no reply. Praise never does."""
        if not self.is_open or self.evaluation.intent == "praise":
            return None
        labels = self.evaluation.labels.items()
        return next((rank for rank, need in enumerate(self.NEEDS) if need in labels), None)

    @staticmethod
    def needing_a_reply(rows: Iterable["Row"]) -> list["Row"]:
        """What the view `reply` makes of these rows."""
        needing = [row for row in rows if row.urgency is not None]
        needing.sort(key=lambda row: (row.urgency, -row.score, row.evaluation.candidate_id))
        leaders: dict[tuple[str, str, str], Row] = {}
        for row in needing:
            found = row.evaluation
            leaders.setdefault((found.project, found.post.platform, found.thread_id), row)
        return list(leaders.values())

    @cached_property
    def _fields(self) -> dict[str, Any]:
        return self.evaluation.row() | {
            "graded_relevant": self.graded_relevant,
            "draft_failed": self.draft_failed,
            "correction": self.correction,
            "done": self.done,
            "muted": self.muted,
            "attribution": (self.declared and self.declared.attribution(self.evaluation.post))
            or None,
            "reply_warning": (self.declared and self.declared.reply_warning) or None,
        }

    def __getitem__(self, key: str) -> Any:
        return self._fields[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(f"a row has no field {name!r}")
        return self._fields[name]

    def __repr__(self) -> str:
        return f"Row({self._fields})"
