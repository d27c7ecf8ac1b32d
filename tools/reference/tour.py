"""Runs the commands that the tour shows, and sets their output in its text."""

import json
import re
import shlex
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from jinja2 import StrictUndefined, Template

from scout_core.testing import Sandbox

TASK = "inbound_reply_surfacing"
PROPOSER, APPROVER = "operator-a", "operator-b"
APPROVAL, DEMOTION = "Read the audit", "A reply misled"


class Terminal:
    def __init__(self, scout: Sandbox) -> None:
        self.captures: dict[str, list[str]] = defaultdict(list)
        self._scout = scout

    def run(self, capture: str, line: str, *, keep: str = "", status: int = 0) -> str:
        """Note the command, and the lines of its output that match `keep`. Returns it all."""
        self._scout.clock.advance(minutes=1)
        result = self._scout.run("--log-format", "text", *shlex.split(line), status=status)
        printed = (result.stdout + result.stderr).splitlines()
        if not (shown := [each for each in printed if re.search(keep, each)]):
            raise ValueError(f"`scout {line}` no longer prints a line like {keep!r}")
        self.captures[capture] += [f"$ scout {line}", *shown, *["…"] * (shown != printed)]
        return result.stdout

    def tamper(self, capture: str, path: str) -> None:
        with Path(path).open("ab") as file:
            file.write(b"\n")
        self.captures[capture].append(f"$ echo >> {path}")


def perform(scout: Sandbox) -> Mapping[str, list[str]]:
    """Leaves `bundle/` and `decision.json` in the workspace, and its task promoted and demoted."""
    terminal = Terminal(scout)
    run = terminal.run
    # The audit's window is the last 14 days, so it must end before the clock moves on.
    window = f"--to {scout.clock():%FT%RZ}"
    run("tasks", "paa status", keep=r"^\w|position")
    run("audit", f"phase1 audit {window} --decision decision.json", keep=r"^# |accepted:.*bound")
    line = f"paa propose {TASK} --to hotl --evidence decision.json --actor {PROPOSER}"
    motion = json.loads(run("motion", line, keep='"(motion_id|status)"'))
    approve = f"paa approve {motion['motion_id']} --reason '{APPROVAL}' --actor {APPROVER}"

    terminal.tamper("tampering", motion["evidence_ref"])
    run("tampering", approve, status=1)
    run("tampering", "paa restore")
    run("motion", approve, keep='"(status|to_position)"')

    run("bundle", f"evidence create {window} --reference --output bundle", keep="^Stripped")
    run("bundle", "evidence verify --bundle bundle", keep="^Intact")
    run(
        "gate",
        "gate --project acmedb --platform bluesky --draft draft.json",
        status=1,
        keep=r"^ {0,2}\S",
    )
    line = f"paa demote {TASK} --reason '{DEMOTION}' --actor {PROPOSER}"
    run("demotion", line, keep='"(status|to_position)"')
    return terminal.captures


def render(captures: Mapping[str, list[str]]) -> str:
    def capture(name: str) -> str:
        return "\n".join(["```console", "# reference execution", *captures[name], "```"])

    text = Path(__file__).with_name("tour.md").read_text(encoding="utf-8")
    template = Template(text, undefined=StrictUndefined, keep_trailing_newline=True)
    return template.render(capture=capture, tree="../../evidence/paa/reference")
