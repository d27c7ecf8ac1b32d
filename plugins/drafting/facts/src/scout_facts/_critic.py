"""The rule critic. The gates ask whether a reply is supported, and this whether it would help.

A revision only ever leaves segments out, so it can add nothing that the drafter did not say.
"""

import re
from collections.abc import Sequence

from attrs import evolve

from scout_core import Case, Critique, Draft, Platform, Segment, Workspace

_MAX_LINKS = 2
_PITCH = r"(?:self[- ]?promo\w*|vendors?|shill\w*|(?:sales |product )?pitch(?:es)?|bots?|ads|plugs)"
# "No ads" alone may be what the author wants of a product.
_UNWELCOME = re.compile(
    rf"(?i)\b(?:no {_PITCH},? (?:please|pls|thanks)\b|(?:please|pls),? no {_PITCH}\s*(?:[.!,)]|$)"
    r"|no self[- ]?promo|no shill|(?:don['’]?t|do not) (?:@|pitch|reply to) me\b"
    r"|not (?:looking|asking) for (?:any )?(?:advice|recommendations|suggestions))"
)
_LINK = re.compile(r"(?i)https?://[^\s<>()\[\]]+")
_REASONS = {
    "unwelcome": "The author asks not to be sent replies like this.",
    "already_said": "The post or its parent already has what the draft says or links to.",
    "repetition": "It said one thing twice.",
    "too_many_links": f"More than {_MAX_LINKS} links read as spam.",
    "too_long": "It was too long for the platform.",
    "no_substance": "It has no fact, link or question.",
}


class RuleCritic:
    def __init__(self, workspace: Workspace) -> None:
        self._platform = workspace.platform

    def critique(self, drafts: Sequence[tuple[Case, Draft]]) -> list[Critique]:
        return [_review(case, draft, self._platform(case.post.platform)) for case, draft in drafts]


def _review(case: Case, draft: Draft, platform: Platform) -> Critique:
    if _UNWELCOME.search(case.post.text):
        return Critique("reject", ("unwelcome",), reason=_REASONS["unwelcome"])
    kept: list[Segment] = []
    codes: list[str] = []
    for segment in draft.segments:
        if code := _objection(segment, kept, case):
            codes.append(code)
        else:
            kept.append(segment)
    if (fitting := _fitted(kept, case, platform)) != kept:
        codes.append("too_long")
    empty = all(segment.type == "framing" for segment in fitting)
    found = tuple(dict.fromkeys(codes or ["no_substance"] * empty))
    if not found:
        return Critique("approve")
    reason = " ".join(_REASONS[code] for code in found)
    if empty:
        return Critique("reject", found, reason=reason)
    revised = evolve(draft, segments=tuple(fitting), claims=None, resources_used=None)
    return Critique("revise", found, revised, reason=reason)


def _objection(segment: Segment, earlier: Sequence[Segment], case: Case) -> str | None:
    alike = [each for each in earlier if each.type == segment.type]
    if any(_subject(each) == _subject(segment) for each in alike):
        return "repetition"
    if _already_said(segment, case):
        return "already_said"
    if segment.type == "resource" and len(alike) >= _MAX_LINKS:
        return "too_many_links"
    return None


def _subject(segment: Segment) -> str:
    ids = {"declarative": segment.fact_id, "resource": segment.resource_id}
    return ids.get(segment.type, segment.text)


def _already_said(segment: Segment, case: Case) -> bool:
    post, dossier = case.post, case.dossier
    thread = f"{post.parent_text}\n{post.text}"
    if segment.type == "declarative" and (fact := dossier.fact(segment.fact_id)):
        # With its full stop, so that "Is it true that ...?" still gets its answer.
        said = f" {_plain(thread)} "
        return any(f" {_plain(phrasing).rstrip('.')}. " in said for phrasing in fact.phrasings)
    if segment.type == "resource" and (resource := dossier.resource(segment.resource_id)):
        linked = {link.rstrip("/.,;:!?") for link in (*post.links, *_LINK.findall(thread))}
        return resource.canonical_url.rstrip("/") in linked
    return False


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _fitted(segments: list[Segment], case: Case, platform: Platform) -> list[Segment]:
    """Leave out framings, then the last segments, until it fits. If it can't, a gate says so."""
    shorter = [segment for segment in segments if segment.type != "framing"]
    for attempt in (segments, *(shorter[:end] for end in range(len(shorter), 0, -1))):
        text = Draft("answer", tuple(attempt)).render(case.dossier)
        if platform.length(text) <= platform.length_limit:
            return attempt
    return segments
