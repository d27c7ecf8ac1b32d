"""Neynar's API as it is documented, and a hub's as Snapchain implements it."""

import json
import re
from base64 import b64decode, b64encode

from tests.loopback import Loopback, Response

KEY = "SENTINEL-KEY"
FIDS = {"ada": 2, "bob": 3, "maker": 4}
TOOLS = "https://warpcast.com/~/channel/tools"


def hash_of(number):
    return f"0x{number:040x}"


def _fid_of(cast):
    return cast["author"]["fid"] if isinstance(cast["author"], dict) else None


class Neynar(Loopback):
    def __init__(self):
        super().__init__()
        self.casts = {}
        self.settings = {"plugin": "farcaster", "url": self.url}

    def publish(self, number, text, at, *, author="ada", score=0.9, parent=None, **fields):
        self.casts[number] = {
            "hash": hash_of(number),
            "thread_hash": self.casts[parent]["thread_hash"] if parent else hash_of(number),
            "author": {"fid": FIDS[author], "username": author, "score": score},
            "text": text,
            "timestamp": f"{at:%Y-%m-%dT%H:%M:%S}.000Z",
            "parent_hash": parent and hash_of(parent),
            "parent_author": {"fid": parent and self.casts[parent]["author"]["fid"]},
            "channel": None,
            **fields,
        }

    def reply(self, number, text, at, *, to, author="ada"):
        self.publish(number, text, at, author=author, parent=to)

    def edit(self, number, text):
        self.casts[number]["text"] = text

    def spoil(self, number):
        self.casts[number]["author"] = "?"

    def is_page(self, request):
        return "limit" in request.query

    def respond(self, request):
        if request.headers["x-api-key"] != KEY:
            return Response({"message": "Incorrect or missing API key"}, 401)
        query = request.query
        match request.path.removeprefix("/v2/farcaster/"):
            case "cast/search/":
                found = re.fullmatch(r'(\w+|"[^"]+") after:(\S+)(?: before:(\S+))?', query["q"])
                term, after, before = found[1].strip('"'), found[2], found[3] or "9"
                page = self.page(
                    query, lambda c: term in c["text"].lower() and after < c["timestamp"] < before
                )
                return {"result": page}
            case "feed/channels/":
                channel, replies = {"id": query["channel_ids"]}, query.get("with_replies") == "true"
                return self.page(
                    query, lambda c: c["channel"] == channel and (replies or not c["parent_hash"])
                )
            case "feed/user/replies_and_recasts/":
                fid = int(query["fid"])
                return self.page(query, lambda c: c["parent_hash"] and _fid_of(c) == fid)
            case "cast/conversation/" if (number := int(query["identifier"], 16)) in self.casts:
                tree = self.tree(self.casts[number], int(query["reply_depth"]))
                return {"conversation": {"cast": tree}, "next": {"cursor": None}}
            case "casts/":
                hashes = query["casts"].split(",")
                return {
                    "result": {"casts": [c for c in self.casts.values() if c["hash"] in hashes]}
                }
            case "user/by_username/" if query["username"] in FIDS:
                return {"user": {"fid": FIDS[query["username"]]}}
        return Response({"code": "NotFound", "message": "Not found"}, 404)

    def tree(self, cast, depth):
        replies = [c for c in self.casts.values() if depth and c["parent_hash"] == cast["hash"]]
        return cast | {"direct_replies": [self.tree(reply, depth - 1) for reply in replies]}

    def page(self, query, wanted):
        casts = sorted(filter(wanted, self.casts.values()), key=lambda c: c["timestamp"])[::-1]
        start = int(query.get("cursor", 0))
        end = start + min(int(query["limit"]), 100)
        return {"casts": casts[start:end], "next": {"cursor": str(end) if casts[end:] else None}}


class Hub(Loopback):
    """Has two shards, of which the first holds a fifth of the casts and so ends sooner."""

    def __init__(self):
        super().__init__()
        self.casts = {}
        self.settings = {"plugin": "farcaster-hub", "url": self.url, "channels": ["tools"]}

    def publish(self, number, text, at, *, author="ada", parent=None, **fields):
        under = {"parentUrl": TOOLS}
        if parent:
            cast = self.casts[parent]
            under = {"parentCastId": {"fid": cast["data"]["fid"], "hash": cast["hash"]}}
        data = {
            "fid": FIDS[author],
            "timestamp": int(at.timestamp()) - 1_609_459_200,
            "castAddBody": {"text": text, **under, **fields},
        }
        self.casts[number] = {"hash": hash_of(number), "data": data}

    reply = Neynar.reply

    def edit(self, number, text):
        self.casts[number]["data"]["castAddBody"]["text"] = text

    def spoil(self, number):
        del self.casts[number]["hash"]

    def is_page(self, request):
        return "pageSize" in request.query

    def respond(self, request):
        query, names = request.query, {str(fid): name for name, fid in FIDS.items()}
        match request.path.removeprefix("/v1/"):
            case "castsByParent" if "hash" in query:
                id = {"fid": int(query["fid"]), "hash": query["hash"]}
                return self.page(query, lambda d: d["castAddBody"].get("parentCastId") == id)
            case "castsByParent":
                return self.page(query, lambda d: d["castAddBody"].get("parentUrl") == query["url"])
            case "castsByFid":
                return self.page(query, lambda data: data["fid"] == int(query["fid"]))
            case "castById" if int(query["hash"], 16) in self.casts:
                return self.casts[int(query["hash"], 16)]
            case "userNameProofByName" if query["name"] in FIDS:
                return {"fid": FIDS[query["name"]]}
            case "userDataByFid" if query["fid"] in names:
                fields = {"DISPLAY": "Somebody", "USERNAME": names[query["fid"]]}
                bodies = ({"type": f"USER_DATA_TYPE_{k}", "value": v} for k, v in fields.items())
                return {"messages": [{"data": {"userDataBody": body}} for body in bodies]}
        return Response({"error": "Failed", "error_detail": "not found"}, 400)

    def page(self, query, wanted):
        starts = json.loads(b64decode(query["pageToken"])) if "pageToken" in query else [None] * 2
        messages, ends = [], []
        for shard, start in enumerate(starts):
            casts = [c for n, c in self.casts.items() if bool(n % 5) == shard and wanted(c["data"])]
            casts.sort(
                key=lambda cast: cast["data"]["timestamp"], reverse=query["reverse"] == "true"
            )
            end = (start or 0) + int(query["pageSize"])
            messages += casts[start:end]
            ends.append(end if casts[end:] else None)
        token = b64encode(json.dumps(ends, separators=(",", ":")).encode()).decode()
        return {"messages": messages, "nextPageToken": token}
