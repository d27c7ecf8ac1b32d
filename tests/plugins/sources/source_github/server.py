"""GitHub's REST API, as its OpenAPI description has it, and the GraphQL for Discussions."""

import re

from tests.loopback import Loopback, Response

TOKEN = "ghp_SENTINEL"


def iso(at):
    return f"{at:%Y-%m-%dT%H:%M:%SZ}"


def user(name):
    return name and {"login": name, "id": 1, "type": "Bot" if name.endswith("[bot]") else "User"}


class GitHub(Loopback):
    def __init__(self, **settings):
        super().__init__()
        self.settings = {"plugin": "github", "url": self.url, **settings}
        self.issues, self.comments, self.discussions = {}, {}, {}
        self.private, self.deleted, self.headers = set(), set(), {}

    def publish(self, number, text, at, *, author="ada", repo="them/app", kind="issues", body=None):
        self.issues[number] = {
            "id": number,
            "number": number,
            "html_url": f"https://github.com/{repo}/{kind}/{number}",
            "repository_url": f"{self.url}/repos/{repo}",
            "title": text,
            "body": body,
            "user": user(author),
            "comments": 0,
            "created_at": iso(at),
            "updated_at": iso(at),
        } | ({"pull_request": {}} if kind == "pull" else {})

    def reply(self, number, text, at, *, to, author="ada"):
        issue = self.issues[to if to in self.issues else self.comments[to]["issue"]]
        issue.update(comments=issue["comments"] + 1, updated_at=iso(at))
        self.comments[number] = {
            "id": number,
            "issue": issue["number"],
            "issue_url": f"{issue['repository_url']}/issues/{issue['number']}",
            "html_url": f"{issue['html_url']}#issuecomment-{number}",
            "body": text,
            "user": user(author),
            "created_at": iso(at),
            "updated_at": iso(at),
        }

    def edit(self, number, text):
        self.issues[number]["title"] = text

    def spoil(self, number):
        (self.issues | self.comments)[number]["user"] = "?"

    def delete(self, number):
        if self.issues.pop(number, None):
            self.deleted.add(number)
        else:
            self.issues[self.comments.pop(number)["issue"]]["comments"] -= 1

    def is_page(self, request):
        return request.path.endswith("/issues")

    def respond(self, request):
        authorization = request.headers["Authorization"]
        if authorization not in (None, f"Bearer {TOKEN}"):
            return Response({"message": "Bad credentials"}, 401)
        if request.path == "/graphql":
            return self.graphql(request.json) if authorization else Response({}, 401)
        if request.path == "/search/issues":
            return self.search(request, bool(authorization))
        _, _, owner, name, *rest = request.path.split("/")
        repo = f"{owner}/{name}"
        found = (
            self.rest(repo, rest, request.query)
            if authorization or repo not in self.private
            else None
        )
        if found is None:
            return Response({"message": "Not Found"}, 404)
        return found if isinstance(found, Response) else Response(found, headers=self.headers)

    def rest(self, repo, path, query):
        def listing(items):
            items = [each for each in items if f"/{repo}/" in each["html_url"]]
            items = [each for each in items if each["updated_at"] >= query.get("since", "")]
            if query.get("sort") == "updated":
                items.sort(
                    key=lambda each: each["updated_at"], reverse=query["direction"] == "desc"
                )
            return _page(items, query)

        match path:
            case []:
                return {"private": repo in self.private}
            case ["issues"] if query.get("state") == "all":
                return listing(self.issues.values())
            case ["issues", "comments"]:
                return listing(self.comments.values())
            case ["issues", "comments", id]:
                return self.comments.get(int(id))
            case ["issues", number, *_] if int(number) in self.deleted:
                return Response({"message": "This issue was deleted"}, 410)
            case ["issues", number]:
                return self.issues.get(int(number))
            case ["issues", number, "comments"]:
                return listing(self.comments_on(int(number)))

    def comments_on(self, number):
        return [each for each in self.comments.values() if each["issue"] == number]

    def search(self, request, has_token):
        query, terms = request.query, request.query["q"].split()
        if has_token and not {"is:issue", "is:pull-request"} & set(terms):
            return Response({"message": "Query must include 'is:issue' or 'is:pull-request'"}, 422)
        if int(query["page"]) * int(query["per_page"]) > 1000:
            return Response({"message": "Only the first 1000 search results are available"}, 422)
        phrase, hits = re.match(r'"(.*?)"', query["q"])[1], []
        for issue in self.issues.values():
            repo = issue["repository_url"].partition("/repos/")[2]
            other_kind = "is:issue" if "pull_request" in issue else "is:pull-request"
            if other_kind in terms or not self.admits(
                query["q"], repo, issue["updated_at"], has_token
            ):
                continue
            texts = [("Issue", f"{issue['title']} {issue['body']}")]
            texts += [("IssueComment", each["body"]) for each in self.comments_on(issue["number"])]
            if matches := [{"object_type": kind} for kind, text in texts if phrase in text.lower()]:
                asked = "text-match" in request.headers["Accept"]
                hits.append(issue | ({"text_matches": matches} if asked else {}))
        if (query.get("sort"), query.get("order")) == ("updated", "desc"):
            hits.sort(key=lambda each: each["updated_at"], reverse=True)
        return {"total_count": len(hits), "incomplete_results": False, "items": _page(hits, query)}

    def admits(self, q, repo, updated_at, has_token):
        start, _, end = re.search(r"updated:(?:>=)?(\S+)", q)[1].partition("..")
        hidden = repo in self.private and (not has_token or "is:public" in q)
        excluded = {f"-repo:{repo}", f"-user:{repo.partition('/')[0]}"} & set(q.split())
        return start <= updated_at <= (end or "9") and not hidden and not excluded

    def graphql(self, body):
        variables, nodes = body["variables"], {n["id"]: n for n in self.discussions.values()}
        if "ids" in variables:
            return {"data": {"nodes": [nodes.get(id) for id in variables["ids"]]}}
        if "number" in variables:
            return {"data": {"repository": {"discussion": nodes.get(f"D_{variables['number']}")}}}
        phrase = re.match(r'"(.*?)"', variables["query"])[1]
        hits = [
            node
            for node in nodes.values()
            if "title" in node
            and phrase in str(node).lower()
            and self.admits(variables["query"], "them/app", node["updatedAt"], True)
        ]
        start = int(variables["after"] or 0)
        page_info = {"hasNextPage": start + 25 < min(len(hits), 1000), "endCursor": str(start + 25)}
        found = {"discussionCount": len(hits), "pageInfo": page_info, "nodes": hits[start:][:25]}
        return {"data": {"search": found}}


class Discussions(GitHub):
    """Publishes to Discussions. A comment can be replied to, but a reply cannot."""

    def __init__(self):
        super().__init__(token_env="GITHUB_TOKEN")
        self.parents = {}

    def publish(self, number, text, at, *, author="ada"):
        self.discussions[number] = self.node(number, "", at, author) | {
            "title": text,
            "number": number,
            "updatedAt": iso(at),
            "repository": {"nameWithOwner": "them/app", "isPrivate": False},
            "comments": {"nodes": []},
        }

    def reply(self, number, text, at, *, to, author="ada"):
        parent = self.parents[number] = self.discussions[to]
        self.discussions[number] = self.node(number, text, at, author) | {"replies": {"nodes": []}}
        (parent.get("comments") or parent["replies"])["nodes"].append(self.discussions[number])
        self.parents.get(to, parent)["updatedAt"] = iso(at)

    def node(self, number, body, at, author):
        return {
            "id": f"D_{number}",
            "url": f"https://github.com/orgs/them/discussions/{number}",
            "body": body,
            "createdAt": iso(at),
            "author": {"__typename": "User", "login": author},
        }

    def edit(self, number, text):
        self.discussions[number]["title"] = text

    def spoil(self, number):
        self.discussions[number]["author"] = "?"

    def delete(self, number):
        node = self.discussions.pop(number)
        if parent := self.parents.get(number):
            (parent.get("comments") or parent["replies"])["nodes"].remove(node)


def _page(items, query):
    size = min(int(query.get("per_page", 30)), 100)
    return items[(int(query.get("page", 1)) - 1) * size :][:size]
