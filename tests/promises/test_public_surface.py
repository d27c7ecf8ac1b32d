"""A program written against a release keeps working in every later one."""

import pytest

from scout_web.api import ID
from tools import public_surface


@pytest.fixture(scope="module")
def current():
    return public_surface.current()


def test_nothing_public_has_gone(current):
    assert public_surface.lacking(current, public_surface.listed()) == []


def test_everything_public_is_listed(current):
    unlisted = public_surface.lacking(public_surface.listed(), current)
    assert unlisted == [], "make it internal, or run `python -m tools.public_surface`"


def test_what_only_an_instance_has_is_promised_too(current):
    assert ".db" in current["name scout_store_sql.api.SqlStore"]
    assert ".suffix" in current["name scout_digest.api.Renderer"]


def test_with_no_listing_only_the_routes_for_programs_are_promised(monkeypatch):
    monkeypatch.setattr(public_surface, "listed", dict)
    routes = {each for each in public_surface.current() if each.startswith("route ")}
    assert {"route GET /api/inbox", "route GET /health", f"route GET /posts/{ID}"} <= routes
    assert not routes & {"route GET /counts", "route POST /setup"}


def test_a_lost_command_flag_or_route_is_noticed(current):
    later = {**current, "command scout scan": ["--from", "--evaluator"]}
    del later["route GET /"]
    lost = public_surface.lacking(later, current)
    assert {"route GET /", "command scout scan | --prefilter"} <= set(lost)
