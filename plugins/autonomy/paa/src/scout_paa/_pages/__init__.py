"""The web UI's Autonomy pages, and the buttons and warnings that paa adds to cards."""

from scout_web import Page, Panel

from . import cards, motions, queue, standing
from .blueprint import pages

__all__ = ["PAGES", "PANELS", "motions", "standing"]

PAGES = [Page(pages, "Autonomy", 40, count=queue.count_all)]
PANELS = [
    Panel("card_badges", cards.badges, files=("/autonomy/static/card.css",)),
    Panel("card_actions", cards.actions, keys={"p": "Approve the reply", "x": "Decline it"}),
    Panel("card", cards.notes),
]
