"""Writes the sample workspace, and tells it apart from a real one."""

import json
from datetime import datetime, timedelta
from importlib.resources import files
from pathlib import Path

import yaml

from scout_core import ScoutError, Workspace

POSTS = "demo-posts.jsonl"
DISCLAIMER = "The demo's posts were written for it. Their authors and projects are fictional."

_SAMPLE = files("scout_demo") / "sample"
_DOSSIERS = ("nightjar.yaml", "pantrydb.yaml")
_MANUAL = "docs/pantrydb.md"
_SIGNS_OF_A_WORKSPACE = ("scout.yaml", "scout.db", "dossiers", "digests")
_CONFIG = """\
# The demo's workspace. For projects of your own, run `scout init` in another folder.

# embedding tells a word's senses apart, and downloads a small model once. keywords needs no model.
relevance: {}
"""


def is_demo(root: Path) -> bool:
    return (root / POSTS).exists()


def write_sample(workspace: Workspace, *, offline: bool) -> None:
    """Add whichever files are missing. Nothing that the user wrote or edited is replaced."""
    root = workspace.root
    if _is_in_real_use(root):
        raise ScoutError(
            f"{root.absolute()} is a workspace of your own, so the demo left it alone. "
            "Name a new folder: `scout -C DIR demo`."
        )
    contents = {
        POSTS: _posts(workspace.now()),
        "scout.yaml": _CONFIG.format("keywords" if offline else "embedding"),
        _MANUAL: _read(_MANUAL),
        **{f"dossiers/{name}": _read(f"dossiers/{name}") for name in _DOSSIERS},
    }
    for name, text in contents.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        # People try `--offline` after the model has failed to download.
        if not path.exists() or path.read_bytes() == _CONFIG.format("embedding").encode():
            path.write_bytes(text.encode())


def _is_in_real_use(root: Path) -> bool:
    if not is_demo(root):
        return any((root / name).exists() for name in _SIGNS_OF_A_WORKSPACE)
    dossiers = root.glob("dossiers/[!.]*.y*ml", case_sensitive=False)
    return any(path.name not in _DOSSIERS for path in dossiers)


def _posts(now: datetime) -> str:
    """The sample posts as JSON Lines, dated over the last few hours."""
    lines = []
    for number, post in enumerate(yaml.safe_load(_read("posts.yaml")), 1):
        row = {
            "id": str(number),
            "url": f"https://example.com/posts/{number}",
            "created_at": (now - timedelta(minutes=17 * number)).isoformat(timespec="seconds"),
            **post,
        }
        lines.append(json.dumps(row, ensure_ascii=False) + "\n")
    return "".join(lines)


def _read(name: str) -> str:
    return (_SAMPLE / name).read_text(encoding="utf-8")
