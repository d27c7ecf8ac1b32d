"""A Discourse forum's API, as its OpenAPI description and its source have it."""

import html

from tests.loopback import Loopback, Response


class Discourse(Loopback):
    def __init__(self):
        super().__init__()
        self.settings = {"plugin": "discourse", "url": self.url}
        self.posts, self.titles = {}, {}
        self.pages_by_range = False

    def publish(self, number, text, at, **fields):
        self.titles[number] = text
        self.add(number, "", at, topic_id=number, post_number=1, **fields)

    def reply(self, number, text, at, *, to, named=False, **fields):
        topic = self.posts[to]["topic_id"]
        place = 1 + max(each["post_number"] for each in self.posts_in(topic))
        fields["reply_to_post_number"] = self.posts[to]["post_number"] if named else None
        self.add(number, text, at, topic_id=topic, post_number=place, **fields)

    def add(self, number, text, at, author="ada", **fields):
        self.posts[number] = {
            "id": number,
            "username": author,
            "user_id": -1 if author == "system" else 7,
            "created_at": f"{at:%Y-%m-%dT%H:%M:%S}.000Z",
            "cooked": f"<p>{html.escape(text)}</p>",
            "post_type": 1,
            "topic_slug": "slug",
            "hidden": False,
            "user_deleted": False,
            "deleted_at": None,
            **fields,
        }

    def edit(self, number, text):
        self.titles[number] = text

    def spoil(self, number):
        del self.posts[number]["cooked"]

    def delete(self, number):
        del self.posts[number]

    def posts_in(self, topic):
        return [each for each in self.posts.values() if each["topic_id"] == topic]

    def is_page(self, request):
        return request.path == "/posts.json"

    def respond(self, request):
        match request.path.removeprefix("/forum").removesuffix(".json").split("/")[1:]:
            case ["posts"]:
                return {"latest_posts": self.latest(int(request.query.get("before", 0)))}
            case ["posts", id] if int(id) in self.posts:
                return self.posts[int(id)]
            case ["t", id] if int(id) in self.posts:
                posts = self.posts_in(int(id))
                stream = {"posts": posts[:20], "stream": [each["id"] for each in posts]}
                return {"id": int(id), "title": self.titles[int(id)], "post_stream": stream}
            case ["t", id, "posts"]:
                ids = list(map(int, request.params["post_ids[]"]))
                posts = [each for each in self.posts_in(int(id)) if each["id"] in ids]
                return {"id": int(id), "post_stream": {"posts": posts}}
        return Response({"errors": ["Not found"], "error_type": "not_found"}, 404)

    def latest(self, before):
        ids = sorted(self.posts, reverse=True)
        if self.pages_by_range:
            last = before or max(ids)
            ids = [id for id in ids if last - 50 < id <= last]
        else:
            ids = [id for id in ids if not before or id < before][:50]
        posts = (self.posts[id] for id in ids)
        return [each | {"topic_title": self.titles[each["topic_id"]]} for each in posts]
