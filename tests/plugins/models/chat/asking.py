"""Makes one call through a chat plugin, to a loopback server that plays a script."""

from contextlib import closing

from scout_chat import CHAT
from scout_chat.api import ModelSettings, Prompt
from tests.loopback import Loopback, Response

SCHEMA = {"type": "object"}


def ask(scout, plugin, *script, path="/v1", **settings):
    """The reply, and the requests that were made. The script's last item is repeated."""
    *first, last = (Response(each) if isinstance(each, dict) else each for each in script)
    with Loopback(lambda _: last) as server:
        server.script += first
        model = ModelSettings(name="m", plugin=plugin, url=server.url + path, **settings)
        with closing(scout.open().build(CHAT, plugin, model)) as chat:
            return chat.complete(Prompt("rules", "data", SCHEMA)), server.requests


def error(status, **fields):
    return Response({"error": {"message": "No", **fields}}, status)
