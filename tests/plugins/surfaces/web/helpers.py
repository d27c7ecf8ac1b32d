"""A workspace with a few posts, and the site over it: in this thread, or on a loopback port."""

import threading
from contextlib import contextmanager
from html.parser import HTMLParser

from attrs import evolve
from waitress import wasyncore

from scout_web._app import create_app
from scout_web._command import listening
from scout_web._settings import WebSettings

FACT = "Acme runs with no server."
QUESTION = "Does acme need a server?"
TOKENS = {"ada": "a" * 24, "bo": "b" * 24}


def write_dossier(scout, project="acme", **keys):
    fact = {"id": "no-server", "text": FACT, "questions": [QUESTION]}
    fact["safe_phrasings"] = ["There is no server to run."]
    return scout.dossier(project, **{"facts": [fact], **keys})


def post(id, text=QUESTION, **fields):
    return {"id": id, "platform": "bluesky", "author": f"by-{id}", "text": text, **fields}


def fill(scout):
    """Two posts with a draft, one with none, and one that is dropped."""
    write_dossier(scout)
    scout.scan(
        post("first", url="https://example.com/1", parent_text="Which database do you use?"),
        post("second", f"{QUESTION} Asking for a café.", platform="discord"),
        post("undrafted", "I like the acme logo."),
        post("dropped", "A database with no server would be nice."),
    )
    return ids_of(scout)


def ids_of(scout):
    return {row["post_id"]: row["id"] for row in scout.rows("list", "--all")}


def add_operators(scout, monkeypatch, allowed_hosts=(), **keys):
    for name, token in TOKENS.items():
        monkeypatch.setenv(f"TOKEN_{name.upper()}", token)
    operators = [{"name": name, "token_env": f"TOKEN_{name.upper()}"} for name in TOKENS]
    scout.configure(web={"operators": operators, "allowed_hosts": list(allowed_hosts)}, **keys)


class Site:
    """Asks as a script would, and asserts each status."""

    def __init__(self, scout, operator=None):
        self.workspace = scout.open()
        self.client = create_app(self.workspace).test_client()
        self.headers = {"Authorization": f"Bearer {TOKENS[operator]}"} if operator else {}
        if not operator and (session := self.client.get("/api/session")).status_code == 200:
            self.headers["X-CSRF-Token"] = session.json["csrf_token"]

    def get(self, path, status=200, /, **query):
        response = self.client.get(path, query_string=query or None, headers=self.headers)
        assert response.status_code == status, response.text
        return response

    def post(self, path, status=200, **options):
        response = self.client.post(path, headers=self.headers, **options)
        assert response.status_code == status, response.text
        return response

    def act(self, id, action, status=200, **body):
        return self.post(f"/api/evaluations/{id}/{action}", status, json=body).json

    def listed(self, **query):
        return [row["post_id"] for row in self.get("/api/inbox", **query).json["items"]]

    def read(self, path, status=200, /, **query):
        """The words on a page."""
        return Parsed(self.get(path, status, **query).text).words


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self._texts = [], []
        self.feed(html)
        self.words = " ".join("".join(self._texts).split())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        self._texts.append(" " * (tag not in ("bdi", "mark", "a", "code", "u")))

    def handle_data(self, data):
        self._texts.append(data)

    def values(self, *names):
        return [own[name] for _, own in self.elements for name in names if name in own]


@contextmanager
def serving(scout, port=0, workspace=None):
    """Yields the address."""
    workspace = workspace or scout.open()
    settings = evolve(workspace.section(WebSettings), port=port)
    with listening(workspace, settings) as (server, address):
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            yield address.rstrip("/")
        finally:
            server.task_dispatcher.shutdown()
            server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
            thread.join()
