"""The inbox."""

from itertools import islice
from typing import Any

from attrs import evolve
from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scout_core import Status, unstructure
from scout_digest.api import notices
from scout_inbox.api import highlights
from scout_store_sql.api import evaluation_history

from .._cards import Card, card_of
from .._conversation import turns
from .._inbox import Asked, counts, read_inbox
from .._site import ID, current_site

pages = Blueprint("inbox", __name__)

_FIRST_VIEW = "reply"
_MOST_PLATFORMS = 50


@pages.get("/")
def index() -> str:
    site, asked = current_site(), Asked.of(request.args, _FIRST_VIEW)
    inbox = read_inbox(site, asked)

    def link(**changes: Any) -> str:
        # A status belongs to the view in which it was chosen.
        status = "" if "view" in changes else asked.status
        changed = evolve(asked, **{"after": "", "status": status, **changes})
        is_implied = changed.view == _FIRST_VIEW and not changed.q
        view = {"view": None if is_implied else changed.view}
        return url_for(".index", **unstructure(changed) | view)

    return render_template(
        "inbox.html",
        asked=asked,
        inbox=inbox,
        cards=_marked(inbox.cards, asked.q),
        counts=counts(site, asked),
        link=link,
        sources=[site.store.source_state(each.name) for each in site.workspace.config.sources],
        notices=notices(site.workspace),
        projects=[(name, each.title) for name, each in site.dossiers.by_project.items()],
        platforms=[(name, name) for name in islice(site.inbox.platforms(), _MOST_PLATFORMS)],
        statuses=[(each.value, each.replace("_", " ").capitalize()) for each in Status],
    )


@pages.get("/counts")
def waiting() -> dict[str, str]:
    """The numbers beside the views, and those in the menu."""
    views = counts(current_site(), Asked(project=request.args.get("project", "")))
    return views | current_site().menu_counts()


@pages.get(f"/posts/{ID}")
def post(id: int) -> ResponseReturnValue:
    """A link to a post leads to its latest evaluation, however old the link is."""
    site = current_site()
    latest = evaluation_history(site.store, site.evaluation(id))[-1]
    return redirect(url_for("why.index", id=latest))


@pages.get(f"/cards/{ID}")
def card(id: int) -> str:
    """One card afresh, for the script to put in place of the one that it changed."""
    marked = _marked([card_of(current_site(), id)], request.args.get("q", "")[:500])
    return render_template("cards.html", cards=marked, whole="whole" in request.args)


@pages.get(f"/threads/{ID}")
def thread(id: int) -> str:
    site = current_site()
    ids = site.store.threads_of([site.evaluation(id)])[id]
    posts = turns(site, site.store.evaluations(ids))
    return render_template("thread.html", posts=list(posts.values()))


def _marked(cards: list[Card], query: str) -> list[Card]:
    """In a search, the words that were asked for are marked in place of the keywords."""
    if not query:
        return cards

    def marked(card: Card) -> Card:
        post = evolve(card.entry.post, marks=highlights(query, card.entry.post.text))
        return evolve(card, entry=evolve(card.entry, post=post))

    return [marked(card) for card in cards]
