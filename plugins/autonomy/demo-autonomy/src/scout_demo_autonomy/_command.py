"""Adds `--autonomy` to `scout demo`, and says what to try next."""

import shlex
from pathlib import Path
from typing import Any

import click

from scout_core import ScoutError, Workspace, say

from . import _DISCLAIMER, _MARKER, _is_demo


def add_option(demo: click.Command) -> None:
    plain = demo.callback

    def callback(autonomy: bool, **options: Any) -> None:
        if autonomy:
            context = click.get_current_context()
            folder = context.find_root().params.get("directory") or Path("scout-autonomy-demo")
            with context.obj.at(folder) as workspace:
                _run(workspace)
        elif plain:
            plain(**options)

    demo.callback = callback
    text = "Make scout-autonomy-demo/ instead: a synthetic history that has earned a promotion."
    demo.params.append(click.Option(["--autonomy"], is_flag=True, help=text))


def _run(workspace: Workspace) -> None:
    from . import _history  # The audit and the runtime are slow to import.

    if _is_demo(workspace):
        _history.scan_new_posts(workspace)
        say("Three more synthetic posts have come in.")
    elif any(workspace.root.glob("*")):
        raise ScoutError(
            f"{workspace.root.absolute()} is not empty, so the demo left it alone. "
            "Name a new folder: `scout -C DIR demo --autonomy`."
        )
    else:
        workspace.root.mkdir(parents=True, exist_ok=True)
        (workspace.root / _MARKER).write_text(f"{_DISCLAIMER}\n", encoding="utf-8")
        _history.build(workspace)
        say(f"The workspace is {workspace.root.absolute()}")
        say("For two weeks a synthetic operator approved each reply, and the audit has passed.")
    say(_DISCLAIMER)
    _suggest(workspace)


def _suggest(workspace: Workspace) -> None:
    from scout_paa import api as paa

    command, position = workspace.command, paa.position(workspace, paa.INBOUND)
    bundle = shlex.quote(str(workspace.root / "bundle"))
    steps = []
    for motion in paa.motions(workspace, status="proposed")[:1]:
        approve = f'{command} paa approve {motion.motion_id} --reason "I read the audit"'
        steps.append(("Approve the promotion, as the second operator.", approve))
        steps.append(
            ("Let new posts come in. Their drafts now wait for nobody.", _again(workspace))
        )
    if position.promoted or steps:
        steps.append(
            ("Decline the draft in the sample, with d. That demotes.", f"{command} review")
        )
    steps.append(("See where it stands, and why.", f"{command} paa status"))
    steps.append(
        ("Verify the bundle, as a stranger could.", f"scout evidence verify --bundle {bundle}")
    )
    for number, (purpose, line) in enumerate(steps, 1):
        say(f"\n{number}. {purpose}\n   {line}")
    say(f"\nYou can also approve and decline in the web UI, under Autonomy:\n   {command} web")


def _again(workspace: Workspace) -> str:
    return f"scout -C {shlex.quote(str(workspace.root))} demo --autonomy"
