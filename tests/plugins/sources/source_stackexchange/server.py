"""The Stack Exchange API, version 2.3, as it is documented."""

import gzip
import html
import json

from tests.loopback import Loopback, Response

USERS = {"ada": 1, "bob": 2, "maker": 3, "Zoë": 4}


def error(id, name, message):
    return Response({"error_id": id, "error_name": name, "error_message": message}, 400)


class StackExchange(Loopback):
    def __init__(self):
        super().__init__()
        self.settings = {"plugin": "stackexchange", "url": self.url}
        self.items, self.wrapper = {}, {"quota_max": 300, "quota_remaining": 299}

    def publish(self, number, text, at, *, author="ada", body="", tags=()):
        self.items[number] = self.item(body, at, author) | {
            "question_id": number,
            "title": html.escape(text),
            "tags": list(tags),
            "link": f"https://stackoverflow.com/questions/{number}/slug",
        }

    def reply(self, number, text, at, *, to, author="ada"):
        """An answer to a question, or a comment on an answer."""
        is_answer = "title" in self.items[to]
        ids = (
            {"answer_id": number, "question_id": to}
            if is_answer
            else {"comment_id": number, "post_id": to}
        )
        self.items[number] = self.item(f"<p>{html.escape(text)}</p>", at, author) | ids

    def item(self, body, at, author):
        owner = {"user_type": "does_not_exist", "display_name": author.replace("ë", "&#235;")}
        if author in USERS:
            owner |= {"user_type": "registered", "user_id": USERS[author]}
        return {"owner": owner, "body": body, "creation_date": int(at.timestamp())}

    def edit(self, number, text):
        self.items[number]["title"] = html.escape(text)

    def spoil(self, number):
        self.items[number]["owner"] = "?"

    def delete(self, number):
        del self.items[number]

    def is_page(self, request):
        return request.path.endswith("/search/advanced")

    def respond(self, request):
        query = request.query
        if query.get("site") != "stackoverflow":
            return error(400, "bad_parameter", f"No site found for name `{query.get('site')}`")
        page, size = int(query.get("page", 1)), int(query.get("pagesize", 30))
        if page > 25 and "key" not in query:
            return error(403, "access_denied", "page above 25 requires access token or app key")
        items = self.select(request.path.removeprefix("/2.3/").split("/"), query)
        items.sort(key=lambda each: each["creation_date"], reverse=query["order"] == "desc")
        if query.get("filter") != "withbody":
            items = [{k: v for k, v in each.items() if k != "body"} for each in items]
        found = {"items": items[(page - 1) * size :][:size], "has_more": len(items) > page * size}
        body = gzip.compress(json.dumps(found | self.wrapper).encode())
        return Response(body, headers={"Content-Encoding": "gzip"})

    def select(self, path, query):
        def having(kind, key, ids):
            numbers = list(map(int, ids.split(";")))
            assert len(numbers) <= 100
            return [each for each in self.items.values() if kind in each and each[key] in numbers]

        match path:
            case ["search", "advanced"]:
                start, end = int(query["fromdate"]), float(query.get("todate", "inf"))
                return [
                    each
                    for each in self.items.values()
                    if "title" in each
                    and start <= each["creation_date"] <= end
                    and query["q"].strip('"')
                    in f"{each['title']} {each['body']} {each['tags']}".lower()
                ]
            case ["questions", ids]:
                return having("title", "question_id", ids)
            case ["questions", ids, "answers"]:
                return having("answer_id", "question_id", ids)
            case ["posts", ids, "comments"]:
                return having("comment_id", "post_id", ids)
            case ["comments", ids]:
                return having("comment_id", "comment_id", ids)
            case ["posts", ids]:
                numbers = [int(id) for id in ids.split(";") if int(id) in self.items]
                return [self.items[n] | {"post_id": n} for n in numbers]
