"""The inbox."""

from itertools import islice
from typing import Any

from attrs import evolve
from flask import Blueprint, render_template, request, url_for

from scout_core import Status, unstructure
from scout_digest.api import notices

from .._cards import Card, card_of
from .._desk import ID, current_desk
from .._inbox import Asked, counts, read_inbox
from .._listing import platforms
from .._words import spans, terms_of

pages = Blueprint("inbox", __name__)

_MOST_PLATFORMS = 50


@pages.get("/")
def index() -> str:
    desk, asked = current_desk(), Asked.of(request.args)
    inbox = read_inbox(desk, asked)

    def link(**changes: Any) -> str:
        changed = evolve(asked, **{"after": "", **changes})
        view = {"view": changed.view} if changed.q else {}
        return url_for(".index", **unstructure(changed) | view)

    return render_template(
        "inbox.html",
        asked=asked,
        inbox=inbox,
        cards=_marked(inbox.cards, asked.q),
        counts=counts(desk, asked),
        link=link,
        notices=notices(desk.workspace),
        projects=[(name, each.title) for name, each in desk.dossiers.by_project.items()],
        platforms=[(name, name) for name in islice(platforms(desk.store.db), _MOST_PLATFORMS)],
        statuses=[(each.value, each.replace("_", " ").capitalize()) for each in Status],
    )


@pages.get("/counts")
def waiting() -> dict[str, str]:
    return counts(current_desk(), Asked.of(request.args))


@pages.get(f"/cards/{ID}")
def card(id: int) -> str:
    """One card afresh, for the script to put in place of the one that it changed."""
    [marked] = _marked([card_of(current_desk(), id)], request.args.get("q", "")[:500])
    return render_template("card.html", card=marked, sample="sample" in request.args)


def _marked(cards: list[Card], query: str) -> list[Card]:
    """In a search, the words that were asked for are marked in place of the keywords."""
    if not (terms := terms_of(query)):
        return cards

    def marked(card: Card) -> Card:
        post = evolve(card.entry.post, marks=spans(terms, card.entry.post.text))
        return evolve(card, entry=evolve(card.entry, post=post))

    return [marked(card) for card in cards]
