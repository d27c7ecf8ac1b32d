"""What evaluators are asked, and what they answer."""

from collections.abc import Mapping
from typing import Any, Literal

from attrs import field, frozen, validators

from .._components import Identity
from .dossier import Dossier, Hits
from .drafts import Draft
from .posts import Post


@frozen
class Case:
    """One post, to be judged for one project."""

    post: Post
    dossier: Dossier
    hits: Hits = Hits()
    scan_id: int | None = None
    post_key: int | None = None
    """The store's id for the post, if it is stored. Erasure names posts by it."""
    labels: Mapping[str, str] = field(factory=dict, hash=False, kw_only=True)
    """Such as `intent`. A judge sees only an operator's corrections, and later steps see all."""
    follow_up: bool = field(default=False, kw_only=True)
    """Whether it replies to the team, in a thread that was relevant. No judge is then asked."""


@frozen(kw_only=True)
class Grounds:
    """The basis of an answer. `reason` and `details` may quote the post, and are erased with it."""

    reason: str = ""
    """One plain sentence, for the operator."""
    details: Mapping[str, Any] = field(factory=dict)
    """Anything that JSON can hold."""
    pins: Mapping[str, str] = field(factory=dict)
    """This has the name or hash of each model and prompt that was used. It is never erased."""


@frozen
class Judgment(Grounds):
    score: float = field(converter=float, validator=[validators.ge(0), validators.le(1)])
    """Aim to make 0.5 the threshold, so that scores near it are the uncertain ones."""
    relevant: bool = field(converter=bool)
    labels: Mapping[str, str] = field(factory=dict, kw_only=True)
    """What else the judge found out, such as `intent`. That label's annotator is then not asked."""


@frozen
class Proposal(Grounds):
    draft: Draft


@frozen
class Critique(Grounds):
    value: Literal["approve", "revise", "reject"]
    reason_codes: tuple[str, ...] = ()
    revised: Draft | None = None

    def __attrs_post_init__(self) -> None:
        if (self.value == "revise") != (self.revised is not None):
            raise ValueError("a revised draft goes with the value 'revise', and only with it")


@frozen
class Violation:
    reason_code: str
    message: str
    offending_text: str = ""
    segment_index: int | None = None


@frozen
class Failed(Grounds):
    """This case was tried and failed. Later scans try it again, up to `max_attempts` times."""


@frozen
class Postponed(Grounds):
    """This case was not tried. Nothing is recorded, and it waits for the next scan."""

    fault: bool = False
    """Whether the operator has something to fix, such as a key, rather than a budget to wait on."""


@frozen
class Verdict(Grounds):
    """One step of an evaluation, as it is stored."""

    step: Literal["relevance", "draft", "critic", "gate"]
    by: Identity
    value: str
    score: float | None = None
    reason_codes: tuple[str, ...] = ()
