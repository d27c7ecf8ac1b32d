"""What a dossier has of what Scout works from, and what to add. Nothing here does I/O."""

from collections.abc import Iterator

from scout_core import Check, Dossier, plural

_GRADES_TO_LEARN = 25


def readiness(dossier: Dossier, graded: int) -> Iterator[Check]:
    def check(subject: str, holds: object, have: str, advice: str) -> Check:
        return Check(subject, "ok", have) if holds else Check(subject, "warning", advice)

    keywords = len(dossier.keywords + dossier.weak_keywords)
    yield check(
        "Keywords",
        keywords,
        f"Sources are searched for {plural(keywords, 'keyword')}.",
        "Add `keywords`. Sources that search or prefilter find nothing without them.",
    )
    yield check(
        "Description",
        dossier.description.strip(),
        "Posts can be judged by their meaning.",
        "Add a `description`, so that posts with no keyword can be found.",
    )
    yield check(
        "Facts",
        dossier.facts,
        f"Replies can draw on {plural(len(dossier.facts), 'fact')}.",
        "Add `facts`. Until then, Scout drafts nothing.",
    )
    if dossier.facts:
        bare = [fact.id for fact in dossier.facts if not fact.questions]
        yield check(
            "Questions",
            not bare,
            "Every fact lists what it answers.",
            f"List the `questions` that these answer: {', '.join(bare)}.",
        )
    yield check(
        "Grades",
        graded >= _GRADES_TO_LEARN,
        f"{plural(graded, 'post')} graded.",
        f"{graded} graded so far. About {_GRADES_TO_LEARN} make a start on learning your taste.",
    )
