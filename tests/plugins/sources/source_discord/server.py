"""Discord's REST API, as it is documented."""

import re
from collections import defaultdict

from tests.loopback import Loopback, Response

GUILD, GENERAL, TOKEN = "10", "20", "sentinel.bot.token"


def snowflake(number, at):
    return str((int(at.timestamp() * 1000) - 1_420_070_400_000 << 22) + number)


def user(name, **fields):
    return {"id": str(sum(name.encode())), "username": name, **fields}


class Discord(Loopback):
    def __init__(self, ids):
        """Servers that share `ids` give a message the same id, whenever each gets it."""
        super().__init__()
        self.ids = ids
        self.settings = {"plugin": "discord", "url": self.url, "channels": [GENERAL]}
        self.channels, self.messages, self.numbered = {}, defaultdict(list), {}
        self.forbidden, self.has_intent, self.has_history = set(), True, True
        self.add_channel(GENERAL)

    def add_channel(self, id, type=0, **fields):
        self.channels[id] = {"id": id, "type": type, "guild_id": GUILD, **fields}
        return id

    def add_thread(self, id, parent, name, archived_at=None):
        metadata = {"archived": bool(archived_at), "archive_timestamp": str(archived_at)}
        return self.add_channel(id, 11, parent_id=parent, name=name, thread_metadata=metadata)

    def publish(self, number, text, at, *, channel=GENERAL, **fields):
        message = self.numbered[number] = {
            "id": self.ids.setdefault(number, snowflake(number, at)),
            "channel_id": channel,
            "type": 0,
            "author": user("ada"),
            "content": text,
            "timestamp": at.isoformat(),
            **fields,
        }
        self.messages[channel].append(message)
        self.channels[channel]["last_message_id"] = message["id"]
        return message

    def reply(self, number, text, at, *, to, author="ada"):
        parent = self.numbered[to]
        reference = {"message_reference": {"message_id": parent["id"]}, "type": 19}
        # Discord sends the parent, but not the parent's parent.
        quoted = {key: value for key, value in parent.items() if key != "referenced_message"}
        self.publish(number, text, at, author=user(author), referenced_message=quoted, **reference)

    def edit(self, number, text):
        self.numbered[number]["content"] = text

    def spoil(self, number):
        self.numbered[number]["author"] = None

    def is_page(self, request):
        return request.path.endswith("/messages")

    def respond(self, request):
        if not re.fullmatch(r"DiscordBot \(.+, .+\)", request.headers["User-Agent"]):
            return Response({"code": 40333, "message": "internal network error"}, 403)
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return Response({"code": 0, "message": "401: Unauthorized"}, 401)
        match request.path.removeprefix("/api/v10/").split("/"):
            case ["applications", "@me"]:
                return {"flags": self.has_intent << 19}
            case ["guilds", _, "threads", "active"]:
                return {"threads": self.threads(archived=False)}
            case ["channels", id, *_] if id in self.forbidden:
                return Response({"code": 50001, "message": "Missing Access"}, 403)
            case ["channels", id] if id in self.channels:
                return self.channels[id]
            case ["channels", id, "threads", "archived", "public"]:
                return self.archive(id, request.query.get("before", "9"))
            case ["channels", id, "messages"] if self.channels[id]["type"] != 15:
                return self.page(id, request.query) if self.has_history else []
            case ["channels", id, "messages", _] if not self.has_history:
                return Response({"code": 50001, "message": "Missing Access"}, 403)
            case ["channels", id, "messages", wanted]:
                for message in self.messages[id]:
                    if message["id"] == wanted:
                        return message
        return Response({"code": 10003, "message": "Unknown Channel"}, 404)

    def threads(self, archived):
        threads = (each for each in self.channels.values() if each["type"] == 11)
        return [each for each in threads if each["thread_metadata"]["archived"] == archived]

    def archive(self, parent, before):
        def archived_at(thread):
            return thread["thread_metadata"]["archive_timestamp"]

        threads = sorted(self.threads(archived=True), key=archived_at, reverse=True)
        threads = [t for t in threads if t["parent_id"] == parent and archived_at(t) < before]
        return {"threads": threads[:2], "has_more": len(threads) > 2}

    def page(self, channel, query):
        messages = sorted(self.messages[channel], key=lambda each: int(each["id"]))
        size = int(query.get("limit", 50))
        if "after" in query:
            messages = [each for each in messages if int(each["id"]) > int(query["after"])][:size]
        withheld = {} if self.has_intent else {"content": "", "embeds": [], "attachments": []}
        return [{**each, **withheld} for each in reversed(messages[-size:])]
