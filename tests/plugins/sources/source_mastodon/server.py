"""A Mastodon server's API, as it is documented."""

import html

from tests.loopback import Loopback, Response

TOKEN = "SENTINEL-TOKEN"
MISSING = Response({"error": "Record not found"}, 404)


class Mastodon(Loopback):
    def __init__(self, **settings):
        super().__init__()
        self.settings = {"plugin": "mastodon", "url": self.url, **settings}
        self.statuses = {}

    def publish(self, number, text, at, *, author="ada", tags=("acme",), **fields):
        """Every author is on another server, where the post has another id."""
        self.statuses[number] = {
            "id": str((int(at.timestamp() * 1000) << 16) + number),
            "uri": f"https://far.example/users/{author}/statuses/{number}",
            "url": f"https://far.example/@{author}/{number}",
            "created_at": f"{at:%Y-%m-%dT%H:%M:%S}.000Z",
            "account": {"acct": f"{author}@far.example", "bot": author == "bot"},
            "content": f"<p>{html.escape(text)}</p>",
            "spoiler_text": "",
            "visibility": "public",
            "in_reply_to_id": None,
            "tags": [{"name": tag} for tag in tags],
            **fields,
        }

    def reply(self, number, text, at, *, to, tags=(), **fields):
        parent = self.statuses[to]["id"]
        self.publish(number, text, at, tags=tags, in_reply_to_id=parent, **fields)

    def edit(self, number, text):
        self.statuses[number]["content"] = html.escape(text)

    def spoil(self, number):
        self.statuses[number]["account"] = None

    def delete(self, number):
        del self.statuses[number]

    def is_page(self, request):
        return "limit" in request.query

    def respond(self, request):
        authorization, query = request.headers["Authorization"], request.query
        if authorization not in (None, f"Bearer {TOKEN}"):
            return Response({"error": "The access token is invalid"}, 401)
        visible = {
            each["id"]: each
            for each in self.statuses.values()
            if authorization or each["visibility"] in ("public", "unlisted")
        }
        public = [each for each in visible.values() if each["visibility"] == "public"]
        match request.path.split("/")[2:]:
            case ["v1", "timelines", "tag", tag]:
                return _page([each for each in public if {"name": tag} in each["tags"]], query)
            case ["v2", "search"]:
                among = public if "in:public" in query["q"] else visible.values()
                phrase = query["q"].split('"')[1]
                hits = [each for each in among if authorization and phrase in each["content"]]
                return {"accounts": [], "hashtags": [], "statuses": _page(hits, query)}
            case ["v1", "statuses", id] if id in visible:
                return visible[id]
            case ["v1", "statuses", id, "context"] if id in visible:
                below = [each for each in visible.values() if visible[id] in _above(each, visible)]
                descendants = below if authorization else below[:60]
                return {"ancestors": _above(visible[id], visible), "descendants": descendants}
        return MISSING


def _above(status, statuses):
    parent = statuses.get(status["in_reply_to_id"])
    return [*_above(parent, statuses), parent] if parent else []


def _page(statuses, query):
    older = [each for each in statuses if int(each["id"]) < int(query.get("max_id", 10**30))]
    return sorted(older, key=lambda each: -int(each["id"]))[: min(int(query["limit"]), 40)]
