"""`scout init`."""

import click

from .._terminal import say
from .._workspace import Workspace
from .options import pass_workspace

_FILES = {
    "scout.yaml": """\
# Every key is optional. docs/configuration.md lists them all.

# store: sqlite:///scout.db
# relevance: embedding   # or keywords, which needs no model
# drafter: facts
""",
    ".gitignore": """\
# These hold other people's posts, or secrets.
scout.db*
digests/
.scout/
""",
}


@click.command()
@pass_workspace
def init(workspace: Workspace) -> None:
    """Make a workspace, with no dossier in force. Files that exist are left as they are."""
    existed = (workspace.root / "scout.yaml").exists()
    (workspace.root / "dossiers").mkdir(parents=True, exist_ok=True)
    for name, text in _FILES.items():
        if not (path := workspace.root / name).exists():
            path.write_text(text, encoding="utf-8")
    workspace.hooks.scout_init(workspace=workspace)
    say(f"{'Kept the' if existed else 'Made a'} workspace in {workspace.root.absolute()}")
    say(f'Next: {workspace.command} project add SLUG --description "..." --keyword WORD')
