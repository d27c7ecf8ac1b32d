import json

import pytest

from tests.plugins.toolkit.http.polled import answered, stored


def exported(id, content, name="ada", is_bot=False, **fields):
    author = {"id": str(len(name)), "name": name, "nickname": name.title(), "isBot": is_bot}
    at = "2026-02-01T15:00:00.5+03:00"
    return {
        "id": id,
        "type": "Default",
        "timestamp": at,
        "content": content,
        "author": author,
    } | fields


def scan(scout, file, status=0):
    scout.dossier(team=["maker"])
    return scout.rows("scan", "--from", file, status=status)[0]


def export(scout, *messages, type="GuildTextChat"):
    channel = {"id": "20", "type": type, "name": "A title"}
    content = {"guild": {"id": "10"}, "channel": channel, "messages": messages}
    return scout.write("export.json", json.dumps(content, indent=2))


def test_an_export(scout):
    file = export(
        scout,
        exported("1", "acme?"),
        exported("2", "Yes", "maker", type="Reply", reference={"messageId": "1"}),
        exported("3", "acme bot", is_bot=True),
        exported("4", "Pinned a message.", type="ChannelPinnedMessage"),
        exported("5", "", reference={"messageId": "1"}, forwardedMessage={"content": "acme too"}),
        exported("6", "acme undated", timestamp=None),
    )
    counts = scan(scout, file, status=3)
    assert (counts["read"], counts["skipped"]) == (5, 1)
    posts = stored(scout)
    assert {text: post.parent_text for text, post in posts.items()} == {
        "acme?": "",
        "Yes": "acme?",
        "acme too": "",
    }
    assert posts["acme?"].url == "https://discord.com/channels/10/20/1"
    assert posts["acme?"].created_at.isoformat() == "2026-02-01T12:00:00.500000+00:00"
    assert answered(scout) == ["acme?"]


def test_an_exported_thread(scout):
    messages = exported("20", "acme?"), exported("21", "Yes", "maker")
    scan(scout, export(scout, *messages, type="GuildPublicThread"))
    assert answered(scout) == [stored(scout)["Yes"].parent_text] == ["A title\n\nacme?"]


def test_messages_from_the_api(scout):
    message = {
        "id": "1",
        "channel_id": "20",
        "content": "acme",
        "timestamp": "2026-02-01T12:00:00Z",
    }
    message["author"] = {"id": "3", "username": "ada"}
    scan(scout, scout.write("messages.json", json.dumps([message])))
    post = stored(scout)["acme"]
    assert (post.platform, post.id, post.author) == ("discord", "1", "ada")


@pytest.mark.data
@pytest.mark.parametrize(
    ("name", "read", "kept"),
    [("chat-exporter-captured", 11, 0), ("chat-exporter-handmade", 5, 5), ("rest-messages", 6, 2)],
)
def test_samples(scout, data, name, read, kept):
    counts = scan(scout, data / "discord" / f"{name}.json")
    assert (counts["read"], counts["new"]) == (read, kept)
