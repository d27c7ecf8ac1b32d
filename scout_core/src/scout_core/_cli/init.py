"""`scout init`."""

import click

from .._terminal import say
from .._workspace import Workspace
from .options import pass_workspace


@click.command()
@pass_workspace
def init(workspace: Workspace) -> None:
    """Make a workspace, with no dossier in force. Files that exist are left as they are."""
    existed = (workspace.root / "scout.yaml").exists()
    workspace.create()
    say(f"{'Kept the' if existed else 'Made a'} workspace in {workspace.root.absolute()}")
    say(f'Next: {workspace.command} project add SLUG --description "..." --keyword WORD')
