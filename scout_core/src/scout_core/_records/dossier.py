"""The dossier: what a project is, and all that Scout may say about it."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import Any, Literal

from attrs import Attribute, field, frozen

from .._reading.structure import unstructure
from .posts import Post, canonical_json, sha256

_ADDRESS = r"(?i)https?://\S+"


def _filled(_: object, attribute: "Attribute[str]", value: str) -> None:
    if not value.strip():
        raise ValueError(f"{attribute.name} is empty")


def _unique_ids(_: object, attribute: "Attribute[Any]", items: Sequence[Any]) -> None:
    if repeated := [id for id, count in Counter(item.id for item in items).items() if count > 1]:
        raise ValueError(f"{attribute.name} has the id {repeated[0]!r} more than once")


def _slug(_: object, attribute: "Attribute[str]", value: str) -> None:
    if not re.fullmatch(r"\w[\w.-]{0,99}", value):
        raise ValueError(f"project {value!r} must be one word of letters, digits, '-', '_' or '.'")


@frozen
class Keyword:
    text: str = field(validator=_filled, metadata={"shorthand": True})
    case_sensitive: bool = False


@frozen
class Examples:
    relevant: tuple[str, ...] = ()
    not_relevant: tuple[str, ...] = ()


@frozen
class Fact:
    id: str
    text: str = field(validator=_filled)
    safe_phrasings: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    resources: tuple[str, ...] = ()
    """Ids of the resources that go with this fact."""
    source: str = ""
    """Where the fact came from."""
    passage: str = ""
    """The id of the passage of the docs that it was taken from, which tells when that changes."""

    @property
    def phrasings(self) -> tuple[str, ...]:
        """Every wording that a draft may use."""
        return (self.text, *self.safe_phrasings)


@frozen
class Resource:
    id: str
    label: str
    canonical_url: str

    def __attrs_post_init__(self) -> None:
        if not re.fullmatch(_ADDRESS, self.canonical_url):
            raise ValueError(f"canonical_url {self.canonical_url!r} is not an http(s) address")


@frozen
class Prohibition:
    id: str
    phrase: str = ""
    regex: str = ""

    def __attrs_post_init__(self) -> None:
        if bool(self.phrase.strip()) == bool(self.regex):
            raise ValueError("give either a phrase or a regex")


@frozen
class KnownGap:
    id: str
    question: str = field(validator=_filled)


@frozen
class Docs:
    """Documentation to suggest passages from. No draft uses it until a passage is made a fact."""

    path: str = field(default="", metadata={"shorthand": True})
    """A file or a folder, relative to the workspace. Left out, the site at `url` is read."""
    url: str = ""
    """Where it is published."""

    def __attrs_post_init__(self) -> None:
        if not self.url and re.fullmatch(_ADDRESS, self.path):
            object.__setattr__(self, "url", self.path)
            object.__setattr__(self, "path", "")
        if not (self.path.strip() or self.url):
            raise ValueError("give a path, a url or both")
        if self.url and not re.fullmatch(_ADDRESS, self.url):
            raise ValueError(f"url {self.url!r} is not an http(s) address")


@frozen(kw_only=True, cache_hash=True)
class Dossier:
    project: str = field(validator=_slug)
    version: str = "1"
    name: str = ""
    description: str = ""
    keywords: tuple[Keyword, ...] = ()
    weak_keywords: tuple[Keyword, ...] = ()
    rivals: tuple[Keyword, ...] = ()
    """The names of what people might use instead. They are no keywords of the project."""
    exclude: tuple[Keyword, ...] = ()
    mute: tuple[str, ...] = ()
    team: tuple[str, ...] = ()
    examples: Examples = Examples()
    disclosure: str = ""
    """Every draft starts with this, such as "Maintainer here."."""
    link_style: Literal["labelled", "natural"] = "labelled"
    facts: tuple[Fact, ...] = field(default=(), validator=_unique_ids)
    proposed_facts: tuple[Fact, ...] = field(default=(), validator=_unique_ids)
    """These are not used for anything until they are moved to `facts`."""
    resources: tuple[Resource, ...] = field(default=(), validator=_unique_ids)
    framings: tuple[str, ...] = ()
    prohibitions: tuple[Prohibition, ...] = field(default=(), validator=_unique_ids)
    known_gaps: tuple[KnownGap, ...] = field(default=(), validator=_unique_ids)
    docs: tuple[Docs, ...] = ()
    last_reviewed: date | None = None

    def __attrs_post_init__(self) -> None:
        if not (self.description.strip() or self.keywords):
            raise ValueError("give a description or keywords, so that Scout knows what to look for")
        known = {resource.id for resource in self.resources}
        for fact in self.facts:
            if unknown := set(fact.resources) - known:
                raise ValueError(f"the fact {fact.id!r} names no known resource: {min(unknown)!r}")

    @property
    def title(self) -> str:
        return self.name or self.project

    @property
    def search_keywords(self) -> tuple[Keyword, ...]:
        """All that sources search for."""
        return self.keywords + self.weak_keywords + self.rivals

    @cached_property
    def content(self) -> str:
        """The dossier as canonical JSON without defaults, so layout and comments do not change
        it."""
        return canonical_json(unstructure(self))

    @cached_property
    def revision(self) -> str:
        return sha256(self.content)

    def fact(self, id: str) -> Fact | None:
        return next((fact for fact in self.facts if fact.id == id), None)

    def resource(self, id: str) -> Resource | None:
        return next((resource for resource in self.resources if resource.id == id), None)

    def mutes(self, post: Post) -> bool:
        return bool(self.mute) and _written_by(post, self.mute)

    def is_from_team(self, post: Post) -> bool:
        return bool(self.team) and _written_by(post, self.team)


def _written_by(post: Post, authors: Sequence[str]) -> bool:
    names = (post.author, post.author_id)
    return any(a.lstrip("@").casefold() == b.lstrip("@").casefold() for a in authors for b in names)


@frozen
class Hits:
    """The words of one dossier that a post contains, as the dossier spells them."""

    keywords: tuple[str, ...] = ()
    weak_keywords: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()

    @property
    def matched(self) -> tuple[str, ...]:
        return self.keywords + self.weak_keywords
