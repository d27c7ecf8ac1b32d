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
        resource = dossier.resource(self.resource_id)
        return f"Resource: {resource.label} — {resource.canonical_url}" if resource else ""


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

    def render(self, dossier: Dossier) -> str:
        """The text that the operator would paste."""
        return " ".join(filter(None, (segment.render(dossier) for segment in self.segments)))
