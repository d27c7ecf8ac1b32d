"""Algolia's Hacker News API, as it is documented."""

import html
import re

from tests.loopback import Loopback, Response


class Algolia(Loopback):
    def __init__(self):
        super().__init__()
        self.items = {}
        self.settings = {"plugin": "hackernews", "url": self.url}

    def publish(self, number, text, at, *, author="ada", **fields):
        kind = "story" if "title" in fields else "comment"
        self.items[number] = {
            "objectID": str(number),
            "author": author,
            "created_at_i": int(at.timestamp()),
            "_tags": [kind, f"author_{author}", f"story_{fields.get('story_id', number)}"],
            f"{kind}_text": text and html.escape(text),
            **fields,
        }

    def reply(self, number, text, at, *, to, author="ada"):
        story = self.items[to].get("story_id", to)
        self.publish(number, text, at, author=author, parent_id=to, story_id=story)

    def edit(self, number, text):
        self.items[number]["comment_text"] = html.escape(text)

    def spoil(self, number):
        del self.items[number]["objectID"]

    def is_page(self, request):
        return request.path == "/api/v1/search_by_date"

    def respond(self, request):
        if self.is_page(request):
            return self.search(request.query)
        if item := self.items.get(int(request.path.removeprefix("/api/v1/items/"))):
            return {"author": item["author"], "title": None, "text": item["comment_text"]}
        return Response({"error": "Not Found", "status": 404}, 404)

    def search(self, query):
        bounds = dict(re.findall(r"created_at_i([<>])=(\d+)", query["numericFilters"]))
        tags = [set(re.findall(r"\w+", each)) for each in re.findall(r"\(.*?\)|\w+", query["tags"])]
        searched = ("title", "story_text", "comment_text", "url", "author")
        hits = [
            item
            for item in self.items.values()
            if int(bounds[">"]) <= item["created_at_i"] <= float(bounds.get("<", "inf"))
            and all(any_of.intersection(item["_tags"]) for any_of in tags)
            and any(query.get("query", "") in (item.get(key) or "").lower() for key in searched)
        ]
        hits.sort(key=lambda item: -item["created_at_i"])
        size = min(int(query.get("hitsPerPage", 20)), 1000)
        start = int(query.get("page", 0)) * size
        if start >= 1000:
            return {"hits": [], "nbHits": 0, "message": "you can only fetch 1000 hits"}
        return {"hits": hits[start : start + size], "nbHits": len(hits)}
