import re
import socket
import subprocess
import sys

import httpx
import pytest

from tests.plugins.surfaces.web.helpers import TOKENS, Parsed, Site, add_operators
from tests.stores import dump

ADA = {"Authorization": f"Bearer {TOKENS['ada']}"}


@pytest.fixture
def guarded(scout, ids, monkeypatch):
    add_operators(scout, monkeypatch, allowed_hosts=["scout.example"])
    return Site(scout)


def paths(site, method, id):
    """Every route there is, so that a new one cannot be left unguarded."""
    rules = site.client.application.url_map.iter_rules()
    rules = [each.rule for each in rules if method in each.methods and "/static/" not in each.rule]
    return [re.sub("<.*?>", str(id), rule) for rule in rules]


def state(scout):
    return dump(scout), (scout.root / "dossiers/acme.yaml").read_bytes()


def sign_in(site, token, address="/login"):
    [csrf_token] = set(
        Parsed(site.client.application.test_client().get("/login").text).values("value")
    )
    return site.client.post(address, data={"token": token, "csrf_token": csrf_token})


STRANGERS = [
    ({"X-CSRF-Token": ""}, 403),
    ({"X-CSRF-Token": "wröng"}, 403),
    ({"X-CSRF-Token": "", **ADA}, 403),
    ({"Host": "other.example"}, 400),
    ({"Host": "localhost.other.example"}, 400),
    ({"Origin": "https://other.example"}, 403),
    ({"Origin": "http://localhost:9"}, 403),
    ({"Origin": "null"}, 403),
    ({"Sec-Fetch-Site": "cross-site"}, 403),
    ({"X-Forwarded-For": "192.0.2.1"}, 403),
]


def test_a_write_that_is_not_the_operators_changes_nothing(scout, site, ids):
    before, writes = state(scout), paths(site, "POST", ids["first"])
    assert len(writes) >= 5
    for headers, status in STRANGERS:
        for path in writes:
            response = site.client.post(
                path, json={"relevant": True}, headers=site.headers | headers
            )
            assert (path, response.status_code) == (path, status), headers
    assert state(scout) == before
    site.act(ids["first"], "grade", relevant=True)
    assert state(scout) != before


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer " + "c" * 24}])
def test_without_a_token_nothing_is_read_or_changed(scout, guarded, ids, headers):
    before = state(scout)
    for method in ("GET", "POST"):
        for path in set(paths(guarded, method, ids["first"])) - {"/login", "/health"}:
            response = guarded.client.open(path, method=method, headers=headers, json={})
            assert (path, response.status_code) == (path, 401)
            assert "acme" not in response.text
    assert state(scout) == before


@pytest.mark.parametrize("headers", [{"Host": "other.example"}, {"Origin": "http://other.example"}])
def test_a_token_does_not_excuse_a_foreign_host_or_origin(scout, guarded, ids, headers):
    before, path = state(scout), f"/api/evaluations/{ids['first']}/done"
    assert guarded.client.post(path, headers=ADA | headers).status_code in (400, 403)
    assert state(scout) == before
    proxied = {"Host": "scout.example", "Origin": "https://scout.example", "X-Forwarded-For": "::1"}
    assert guarded.client.post(path, headers=ADA | proxied).json["done"]


def test_a_foreign_host_reads_nothing(site):
    response = site.client.get("/", headers={"Host": "other.example"})
    assert (response.status_code, response.mimetype) == (400, "text/plain")


def test_a_grade_carries_the_name_of_the_tokens_owner(scout, guarded, ids):
    assert Site(scout, "bo").act(ids["first"], "grade", relevant=True)["grade"]["grader"] == "bo"


def test_a_browser_signs_in_and_then_needs_the_csrf_token(guarded, ids):
    moved = guarded.client.get("/projects", headers={"Accept": "text/html,a/b;v=1;q=0.7"})
    assert sign_in(guarded, "wrong", moved.location).status_code == 401
    entered = sign_in(guarded, f" {TOKENS['ada']}\n", moved.location)
    assert entered.location == "/projects"
    assert "HttpOnly" in entered.headers["Set-Cookie"]
    guarded.act(ids["first"], "grade", 403, relevant=True)
    guarded.headers["X-CSRF-Token"] = guarded.get("/api/session").json["csrf_token"]
    assert guarded.act(ids["first"], "grade", relevant=True)["grade"]["grader"] == "ada"
    guarded.post("/logout", 303)
    guarded.get("/api/inbox", 401)


def test_signing_in_leads_nowhere_else(guarded):
    for wanted in ["//other.example", "https://other.example", "/%09/x", "/\\x"]:
        assert sign_in(guarded, TOKENS["ada"], f"/login?next={wanted}").location == "/"


def test_a_session_outlasts_a_restart_but_not_its_token(scout, guarded, monkeypatch):
    name, value = re.match(
        "(.*?)=(.*?);", sign_in(guarded, TOKENS["ada"]).headers["Set-Cookie"]
    ).groups()
    for status in (200, 401):
        restarted = Site(scout)
        restarted.client.set_cookie(name, value)
        restarted.get("/api/inbox", status)
        monkeypatch.setenv("TOKEN_ADA", "c" * 24)


def test_every_answer_has_a_strict_policy(site):
    for path in ["/", "/api/inbox", "/nowhere"]:
        headers = site.client.get(path).headers
        policy = dict(
            part.split(maxsplit=1) for part in headers["Content-Security-Policy"].split(";")
        )
        assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
        assert set(policy.values()) == {"'none'", "'self'"}
        assert headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    ("web", "flags"), [({}, ["--host", "0.0.0.0"]), ({"allowed_hosts": ["scout.example"]}, [])]
)
def test_it_is_not_opened_to_others_until_there_are_operators(scout, web, flags):
    scout.configure(web=web)
    assert "every visitor needs a token" in scout.run("web", *flags, status=2).stderr


@pytest.mark.parametrize(
    ("token", "told"),
    [("", "TOKEN_BO"), ("short", "too easy"), (TOKENS["ada"], "another operator")],
)
def test_a_poor_token_is_refused(scout, monkeypatch, token, told):
    add_operators(scout, monkeypatch)
    monkeypatch.setenv("TOKEN_BO", token)
    assert told in scout.run("web", status=2).stderr


def test_a_port_that_is_taken_is_named(scout):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}: it is in use" in scout.run("web", "--port", port, status=2).stderr


@pytest.mark.slow
def test_the_command_serves_on_loopback_until_it_is_stopped(scout, ids):
    command = [sys.executable, "-m", "scout_core", "-C", scout.root, "web", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as web:
        try:
            address = re.search(rb"http://127\.0\.0\.1:\d+/", web.stdout.readline())[0].decode()
            assert "by-first" in httpx.get(address, timeout=60).text
        finally:
            web.terminate()
        assert (web.wait(), web.stderr.read()) == (0, b"")


def test_the_api_never_redirects_and_a_stale_form_leads_to_the_sign_in_page(guarded):
    page = {"Accept": "text/html", "Referer": "http://localhost/projects?x=1"}
    assert guarded.client.get("/api/inbox", headers=page).status_code == 401
    moved = guarded.client.post("/logout", headers=page)
    assert sign_in(guarded, TOKENS["ada"], moved.location).location == "/projects?x=1"


def test_a_session_ends_after_30_days(scout, guarded):
    sign_in(guarded, TOKENS["ada"])
    for status in (200, 401):
        scout.clock.advance(days=16)
        guarded.get("/api/inbox", status)


def test_a_post_can_be_graded_again_after_an_undo(site, ids):
    site.act(ids["first"], "grade", relevant=True)
    assert site.act(ids["first"], "undo", expected_revision=1)["grade"] is None
    assert site.act(ids["first"], "grade", relevant=False)["revision"] == 3
    site.act(ids["first"], "grade", 409, relevant=True)
