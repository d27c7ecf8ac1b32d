"""The keys, Back and the clipboard in Debian's Firefox.

Playwright needs a build of its own, so this speaks WebDriver BiDi, which Firefox has built in.
"""

import json
import re
import subprocess
import time
from itertools import count

import pytest
from websockets.sync.client import connect

from tests.browser import installed
from tests.plugins.surfaces.web.helpers import serving

pytestmark = pytest.mark.browser

CONTROL = "\ue009"
CURRENT = "document.querySelector('.card.current')"
TOAST = "document.querySelector('#toast p').textContent"


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self._ask("session.new", capabilities={})
        self._context = self._ask("browsingContext.create", type="tab")["context"]

    def _ask(self, method, **params):
        id = next(self._ids)
        self._socket.send(json.dumps({"id": id, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(120))).get("id") != id:
            pass
        return answer.get("result", answer)

    def do(self, method, **params):
        assert "error" not in (result := self._ask(method, context=self._context, **params)), result

    def until(self, script):
        """The script's value, once it has a true one. A page that is loading has none."""
        deadline, target = time.monotonic() + 60, {"context": self._context}
        while True:
            answer = self._ask(
                "script.evaluate", expression=script, target=target, awaitPromise=True
            )
            if value := answer.get("result", {}).get("value"):
                return value
            assert time.monotonic() < deadline, (script, answer)
            time.sleep(0.05)

    def press(self, *chords):
        actions = [
            {"type": move, "value": key}
            for chord in chords
            for move in ("keyDown", "keyUp")
            for key in chord
        ]
        self.do("input.performActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def wheel(self, pixels):
        turn = {"type": "scroll", "x": 600, "y": 400, "deltaX": 0, "deltaY": pixels}
        self.do("input.performActions", actions=[{"type": "wheel", "id": "w", "actions": [turn]}])

    def chosen(self):
        """The current card's id, once it is in view."""
        box = f"{CURRENT}.getBoundingClientRect()"
        return self.until(f"{box}.bottom > 100 && {box}.top < innerHeight && {CURRENT}.dataset.id")


@pytest.fixture
def firefox(tmp_path):
    command = [installed("SCOUT_FIREFOX", "firefox-esr"), "--headless", "--profile", tmp_path]
    with subprocess.Popen(
        [*command, "--remote-debugging-port=0"], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(
                found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line))
            )
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_keys_back_and_the_clipboard(scout, demo, firefox):
    def graded():
        return {str(row["evaluation_id"]): row["relevant"] for row in scout.rows("grade", "list")}

    with serving(scout) as address:
        firefox.do("browsingContext.navigate", url=f"{address}/?view=all", wait="complete")
        first = firefox.chosen()
        firefox.press(*"j" * 24)
        firefox.until("document.querySelectorAll('.card').length > 30")
        firefox.press(*"j" * 6)
        deep = firefox.chosen()
        firefox.press("w")
        firefox.until("document.title.startsWith('Why') && document.readyState == 'complete'")
        firefox.do("browsingContext.traverseHistory", delta=-1)
        firefox.until("document.title.startsWith('Everything')")
        assert firefox.chosen() == deep
        firefox.do("browsingContext.reload", wait="complete")
        assert firefox.chosen() == deep
        firefox.press("y")
        firefox.until(f"{TOAST}.startsWith('Graded relevant')")
        assert graded() == {deep: True}

        firefox.wheel(-600)
        firefox.until(f"{CURRENT}.dataset.id != {deep} && !{CURRENT}.matches('.settled + *')")
        firefox.until(f"scrollTo(0, 0), {CURRENT}.dataset.id == {first}")
        firefox.press("c")
        firefox.until(f"{TOAST}.startsWith('Copied the reply')")
        draft = firefox.until(f"{CURRENT}.querySelector('.reply').textContent")
        firefox.press("n", "/", CONTROL + "v")
        assert firefox.until("document.querySelector('[type=search]').value") == draft
        firefox.until(f"{TOAST}.startsWith('Graded not relevant')")
        assert graded() == {deep: True, first: False}
