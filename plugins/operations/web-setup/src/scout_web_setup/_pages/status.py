"""The bar that says what Scout is doing in the background, and what came of it."""

from typing import Any

from flask import Blueprint, render_template, request

from scout_web.api import current_workspace

from .. import BACKGROUND
from .._background import Background

pages = Blueprint(
    "status", __name__, url_prefix="/setup", static_folder="static", template_folder="templates"
)


def background() -> Background:
    return current_workspace().get(BACKGROUND, "web")


def bar(_: object = None) -> str:
    return render_template("setup/status.html", work=background(), loaded=background().rounds)


def bar_if_news(_: object) -> str:
    work = background()
    return bar() if work.doing or work.reports or work.awaits_consent else ""


@pages.get("/status")
def latest() -> str:
    """`loaded` counts the rounds of work that the page's posts already show."""
    loaded = request.args.get("loaded", 0, int)
    return render_template("setup/status.html", work=background(), loaded=loaded)


@pages.post("/scan")
def scan() -> dict[str, Any]:
    background().ask("scan")
    return {}


@pages.post("/apply")
def apply() -> dict[str, Any]:
    background().ask("apply")
    return {}
