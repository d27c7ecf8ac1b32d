"""A draft reply: typed segments, each of which a gate can check against the dossier."""

from typing import Literal

from attrs import frozen

from .dossier import Dossier


@frozen
class Segment:
    type: Literal["declarative", "resource", "question", "framing"]
    text: str = ""
    fact_id: str = ""
    resource_id: str = ""

    def render(self, dossier: Dossier) -> str:
        if self.type != "resource":
            return self.text
        if (resource := dossier.resource(self.resource_id)) is None:
            return ""
        if dossier.link_style == "natural":
            return f"See {resource.label}: {resource.canonical_url}"
        return f"Resource: {resource.label} — {resource.canonical_url}"


@frozen
class Draft:
    posture: Literal["answer", "engage", "ask", "abstain"]
    segments: tuple[Segment, ...] = ()
    claims: tuple[str, ...] | None = None
    resources_used: tuple[str, ...] | None = None
    abstain_reason: str = ""

    @property
    def fact_ids(self) -> tuple[str, ...]:
        cited = (segment.fact_id for segment in self.segments if segment.type == "declarative")
        return tuple(dict.fromkeys(cited))

    def disclosed(self, dossier: Dossier) -> tuple[Segment, ...]:
        """Return the segments, led by the dossier's disclosure, which no drafter can leave out."""
        disclosure = Segment("framing", " ".join(dossier.disclosure.split()))
        if not (self.segments and disclosure.text) or disclosure in self.segments:
            return self.segments
        return (disclosure, *self.segments)

    def render(self, dossier: Dossier) -> str:
        """The text that the operator would paste."""
        return " ".join(filter(None, (each.render(dossier) for each in self.disclosed(dossier))))
