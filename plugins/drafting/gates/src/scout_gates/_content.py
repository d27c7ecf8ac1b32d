"""`content_invariants`: the text that the operator would paste says only what the dossier does."""

import re
from collections.abc import Iterator

from attrs import frozen

from scout_core import Case, Dossier, Draft, Platform, Segment, Violation, Workspace

from ._links import unlisted_links
from ._prohibitions import check_prohibitions
from ._questions import fault_of, has_address
from ._text import normalised

# Control characters but for the line feed, and the marks that reorder the text around them.
_CONTROL = re.compile("[\0-\t\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class ContentGate:
    def __init__(self, workspace: Workspace) -> None:
        self._platform = workspace.platform

    def check(self, case: Case, draft: Draft) -> list[Violation]:
        violations = check_draft(draft, case.dossier, self._platform(case.post.platform))
        if not case.post.author_id.strip():
            violations.insert(0, Violation("blank_author_id", "Its author's id is blank."))
        return violations


def check_draft(draft: Draft, dossier: Dossier, platform: Platform) -> list[Violation]:
    """Return every content rule that the draft breaks. It passes if there is none."""
    return ContentCheck(draft, draft.render(dossier), dossier, platform).violations()


@frozen
class ContentCheck:
    """Checks a draft, and the text that stands for it. Each rule is named for its reason code."""

    draft: Draft
    text: str
    dossier: Dossier
    platform: Platform

    def violations(self) -> list[Violation]:
        return [
            *self._structure_projections(),
            *self._fact_ids(),
            *self._safe_phrasing(),
            *self._resource_ids(),
            *self._url_allowlist(),
            *check_prohibitions(self.text, self.dossier),
            *self._disclosure(),
            *self._platform_limits(),
            *self._posture(),
        ]

    def _segments(self, type: str) -> list[tuple[int, Segment]]:
        return [
            (index, each) for index, each in enumerate(self.draft.segments) if each.type == type
        ]

    def _structure_projections(self) -> Iterator[Violation]:
        claims, used = self.draft.claims, self.draft.resources_used
        if claims is not None and len(claims) != len(self._segments("declarative")):
            message = "Its claims and its declarative segments differ in number."
            yield Violation("structure_projections", message)
        linked = {segment.resource_id for _, segment in self._segments("resource")}
        if used is not None and set(used) != linked:
            message = "Its resources_used differ from its resource segments."
            yield Violation("structure_projections", message)

    def _fact_ids(self) -> Iterator[Violation]:
        for index, segment in self._segments("declarative"):
            if self.dossier.fact(segment.fact_id) is None:
                message = (
                    f"The dossier has no fact {segment.fact_id!r}."
                    if segment.fact_id
                    else "It says something that is none of the dossier's facts."
                )
                yield Violation("fact_ids", message, segment.text, index)

    def _safe_phrasing(self) -> Iterator[Violation]:
        claims = iter(self.draft.claims or ())
        for index, segment in self._segments("declarative"):
            claim = next(claims, segment.text)
            if fact := self.dossier.fact(segment.fact_id):
                safe = set(map(normalised, fact.phrasings))
                for text in dict.fromkeys([segment.text, claim]):
                    if normalised(text) not in safe:
                        message = f"Its words are not a safe phrasing of the fact {fact.id!r}."
                        yield Violation("safe_phrasing", message, text, index)
        for index, segment in self._segments("framing"):
            if normalised(segment.text) not in map(normalised, self.dossier.framings):
                message = "Its framing is not one of the dossier's framings."
                yield Violation("safe_phrasing", message, segment.text, index)
        for place, (index, segment) in enumerate(self._segments("question")):
            if place > 0:
                yield Violation("safe_phrasing", "It asks a second question.", segment.text, index)
            elif has_address(segment.text, self.dossier):
                continue  # That is for url_allowlist to say.
            elif fault := fault_of(segment.text, self.dossier):
                yield Violation("safe_phrasing", fault, segment.text, index)

    def _resource_ids(self) -> Iterator[Violation]:
        for index, segment in self._segments("resource"):
            if self.dossier.resource(segment.resource_id) is None:
                message = f"The dossier has no resource {segment.resource_id!r}."
                yield Violation("resource_ids", message, segment.resource_id, index)

    def _url_allowlist(self) -> Iterator[Violation]:
        for index, segment in enumerate(self.draft.segments):
            if segment.type == "question" and has_address(segment.text, self.dossier):
                message = "A question may not hold a link or an address."
                yield Violation("url_allowlist", message, segment.text, index)
                continue
            for url in unlisted_links(segment.render(self.dossier), self.dossier):
                message = "It has a link that is no resource's, or that holds credentials."
                yield Violation("url_allowlist", message, url, index)

    def _disclosure(self) -> Iterator[Violation]:
        disclosure = " ".join(self.dossier.disclosure.split())
        if self.text.strip() and normalised(disclosure) not in normalised(self.text):
            yield Violation("disclosure", f"It leaves out the disclosure {disclosure!r}.")

    def _platform_limits(self) -> Iterator[Violation]:
        platform = self.platform
        if not self.text.strip():
            yield Violation("platform_limits", "It has no text.")
        elif control := _CONTROL.search(self.text):
            message = f"It has the control character U+{ord(control[0]):04X}."
            yield Violation("platform_limits", message, ascii(control[0])[1:-1])
        elif (length := platform.length(self.text)) > platform.length_limit:
            message = (
                f"It has {length:,} {platform.unit}, "
                f"and the platform's limit is {platform.length_limit:,}."
            )
            yield Violation("platform_limits", message)

    def _posture(self) -> Iterator[Violation]:
        if self.draft.posture == "abstain" and self.draft.segments:
            yield Violation("posture", "It abstains, and yet has segments.")
        elif self.draft.posture not in ("engage", "ask"):
            for index, segment in self._segments("question"):
                message = "Only a draft whose posture is engage or ask may hold a question."
                yield Violation("posture", message, segment.text, index)
