"""Builders of Bluesky's JSON, as its lexicons describe it."""

POSTS = "app.bsky.feed.post"


def did(name):
    return f"did:plc:{name}"


def uri(key, by="ada"):
    return f"at://{did(by)}/{POSTS}/{key}"


def record(text, at=None, reply_to=None, root=None, **more):
    created = at.isoformat() if at else "2026-03-01T11:00:00.000Z"
    thread = {"parent": {"uri": reply_to}, "root": {"uri": root or reply_to}}
    reply = {"reply": thread} if reply_to else {}
    return {"$type": POSTS, "text": text, "createdAt": created, **reply, **more}


def link(address, start, end):
    feature = {"$type": "app.bsky.richtext.facet#link", "uri": address}
    return {"index": {"byteStart": start, "byteEnd": end}, "features": [feature]}


def profile(name, labels=()):
    applied = [{"src": did(name), "val": label} for label in labels]
    return {"did": did(name), "handle": f"{name}.example", "labels": applied}


def view(key, text, by="ada", labels=(), **more):
    content = record(text, **more)
    return {
        "uri": uri(key, by),
        "cid": "bafy",
        "author": profile(by, labels),
        "record": content,
        "indexedAt": content["createdAt"],
    }


def commit(key, content=None, by="ada", operation="create", collection=POSTS):
    change = {"operation": operation, "collection": collection, "rkey": str(key), "rev": "1"}
    change |= {} if content is None else {"record": content, "cid": "bafy"}
    return {"did": did(by), "kind": "commit", "commit": change}


def account(name, status=None):
    state = {"did": did(name), "active": status is None} | ({"status": status} if status else {})
    return {"did": did(name), "kind": "account", "account": state}


def frame(event, at, version=1, seq=1):
    if version == 1:
        return {**event, "time_us": round(at.timestamp() * 1e6)}
    kind = event["kind"]
    fields = event["commit"] if kind == "commit" else {kind: event[kind]}
    payload = {
        "$type": f"network.bsky.jetstream.subscribeEvents#{kind}",
        "seq": seq,
        "did": event["did"],
        "time": f"{at:%Y-%m-%dT%H:%M:%S.%f}Z",
    }
    return {"$type": "message", "payload": payload | fields}
