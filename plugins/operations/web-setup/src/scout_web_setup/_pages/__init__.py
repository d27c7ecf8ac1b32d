"""The pages and panels that this plugin adds to the web UI."""

from scout_web import Page, Panel

from . import editing, first_run, settings, status

PAGES = [
    Page(settings.pages, "Settings", 90, count=settings.failing_sources),
    Page(first_run.pages),
    Page(editing.pages),
    Page(status.pages),
]
PANELS = [
    Panel(
        "inbox", status.bar, order=10, files=["/setup/static/setup.css", "/setup/static/status.js"]
    ),
    Panel("project", status.bar_if_news, order=0),
    Panel("project_actions", editing.links),
    Panel("preview", editing.save_keywords),
]
