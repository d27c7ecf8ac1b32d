"""A PDS and AppView on loopback: sessions, search, posts and profiles."""

import base64
import json
from datetime import datetime

from tests.loopback import Loopback, Response
from tests.plugins.sources.source_bluesky.records import did, uri, view

PASSWORD = "abcd-efgh-ijkl-mnop"


def error(status, name, headers=None):
    return Response({"error": name, "message": f"{name}!"}, status, headers or {})


class Xrpc(Loopback):
    def __init__(self):
        super().__init__()
        self.views, self.profiles = {}, []
        self.access = self.refresh = None
        self.reach = 10_000
        """How many hits a search's cursor gets to."""
        self.settings = {"plugin": "bluesky-search", "url": self.url, "handle": "me.example"}

    def add(self, *views):
        self.views.update((each["uri"], each) for each in views)

    def publish(self, number, text, at):
        self.add(view(number, text, at=at))

    def reply(self, number, text, at, *, to, author="ada"):
        [parent] = [each for each in self.views.values() if each["uri"].endswith(f"/{to}")]
        root = parent["record"].get("reply", {}).get("root", parent)["uri"]
        self.add(view(number, text, author, at=at, reply_to=parent["uri"], root=root))

    def spoil(self, number):
        [each] = [each for each in self.views.values() if each["uri"].endswith(f"/{number}")]
        each["record"]["text"] = None

    def edit(self, number, text):
        self.views[uri(number)]["record"]["text"] = text

    def calls(self, method):
        return [request for request in self.requests if request.path.endswith(f".{method}")]

    def respond(self, request):
        return getattr(self, "_" + request.path.rpartition(".")[2])(request)

    def _session(self):
        def token(scope):
            claims = {"scope": scope, "exp": 4_000_000_000, "jti": len(self.requests)}
            return f"e30.{base64.urlsafe_b64encode(json.dumps(claims).encode()).decode()}.c2ln"

        self.access, self.refresh = token("access"), token("refresh")
        tokens = {"accessJwt": self.access, "refreshJwt": self.refresh}
        return {"did": did("me"), "handle": "me.example", **tokens}

    def _createSession(self, request):
        if request.json != {"identifier": "me.example", "password": PASSWORD}:
            return error(401, "AuthenticationRequired")
        return self._session()

    def _refreshSession(self, request):
        if request.headers["Authorization"] != f"Bearer {self.refresh}":
            return error(400, "ExpiredToken")
        return self._session()

    def _searchPosts(self, request):
        if request.headers["Authorization"] != f"Bearer {self.access}":
            return error(400, "ExpiredToken")
        query = request.query
        since = datetime.fromisoformat(query["since"])
        until = datetime.fromisoformat(query.get("until", "9999-01-01T00:00:00Z"))
        hits = [
            each
            for each in sorted(self.views.values(), key=_time, reverse=True)
            if since <= _time(each) < until and _matches(query["q"], each)
        ][: self.reach]
        start = int(query.get("cursor", 0))
        end = start + int(query["limit"]) - 7  # Filtering shortens pages.
        return {"posts": hits[start:end]} | ({"cursor": str(end)} if end < len(hits) else {})

    def _getPosts(self, request):
        if len(uris := request.params["uris"]) > 25:
            return error(400, "InvalidRequest")
        return {"posts": [self.views[each] for each in uris if each in self.views]}

    def _getPostThread(self, request):
        def tree(post, depth):
            replies = (v for v in self.views.values() if _parent(v) == post["uri"] and depth)
            return {"post": post, "replies": [tree(each, depth - 1) for each in replies]}

        if not (post := self.views.get(request.query["uri"])):
            return error(400, "NotFound")
        return {"thread": tree(post, int(request.query["depth"]))}

    def _getProfiles(self, request):
        if len(actors := set(request.params["actors"])) > 25:
            return error(400, "InvalidRequest")
        return {"profiles": [p for p in self.profiles if actors & {p["did"], p["handle"]}]}


def _parent(each):
    return each["record"].get("reply", {}).get("parent", {}).get("uri")


def _time(each):
    return datetime.fromisoformat(each["indexedAt"])


def _matches(query, each):
    if query.startswith("from:"):
        return each["author"]["handle"] == query.removeprefix("from:")
    return query.strip('"') in json.dumps(each["record"], ensure_ascii=False).lower()
