"""Shows what an edit of a dossier would do to the stored posts, by asking the real judge."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from attrs import evolve, frozen
from flask import render_template
from markupsafe import Markup

from scout_core import ConfigError, Dossier, Keyword
from scout_grading.api import Rate, eligible_grades
from scout_rescore.api import Previewed, preview_rescore

from ._site import current_workspace

LISTS = ("keywords", "weak_keywords", "exclude")


@frozen
class Group:
    """Posts that the edit treats alike, or that have one keyword."""

    posts: Sequence[Previewed]
    precision: Rate
    """Of those that were graded, how many are relevant."""

    @property
    def kept(self) -> int:
        return sum(each.relevant for each in self.posts)


def with_lists(dossier: Dossier, typed: Mapping[str, str]) -> Dossier:
    """The dossier with these lists, typed one word a line. A known word keeps its settings."""
    known = {word.text: word for name in LISTS for word in getattr(dossier, name)}

    def words(name: str) -> tuple[Keyword, ...]:
        if name not in typed:
            return tuple(getattr(dossier, name))
        lines = filter(None, map(str.strip, typed[name].splitlines()))
        return tuple(known.get(line) or Keyword(line) for line in lines)

    keywords, weak, exclude = map(words, LISTS)
    try:
        return evolve(dossier, keywords=keywords, weak_keywords=weak, exclude=exclude)
    except ValueError as error:
        raise ConfigError(f"That could not be saved: {error}.") from error


def render_preview(changed: Dossier) -> Markup:
    """Panels that say which posts would move, and how each keyword does."""
    workspace = current_workspace()
    posts, total = preview_rescore(workspace, changed)
    grades = eligible_grades(workspace, changed.project)
    said = {each.about.candidate_id: each.relevant for each in grades}

    def group(some: Sequence[Previewed]) -> Group:
        return Group(some, Rate.of(said[p.candidate_id] for p in some if p.candidate_id in said))

    by_move, by_word = defaultdict(list), defaultdict(list)
    for each in posts:
        by_move[each.was_relevant, each.relevant].append(each)
        for word in each.case.hits.matched:
            by_word[word].append(each)
    moves = {"Dropped": (True, False), "Gained": (False, True), "Kept": (True, True)}
    words = (each.text for each in changed.keywords + changed.weak_keywords)
    page = render_template(
        "preview.html",
        changed=changed,
        checked=len(posts),
        total=total,
        groups={name: group(by_move[move]) for name, move in moves.items()},
        keywords={word: group(by_word[word]) for word in words},
    )
    return Markup(page)
