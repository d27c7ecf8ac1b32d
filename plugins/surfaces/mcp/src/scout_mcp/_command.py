"""`scout mcp`."""

import click

from scout_core import Workspace, pass_workspace


@click.command()
@click.option("--allow-writes", is_flag=True, help="Let the agent grade posts, as a model.")
@click.option(
    "--grader",
    metavar="NAME",
    default="agent",
    show_default=True,
    help="The model's name, to record with its grades.",
)
@pass_workspace
def mcp(workspace: Workspace, allow_writes: bool, grader: str) -> None:
    """Serve this workspace to an agent, over standard input and output.

    The agent can find posts, read threads and trends, search your docs and check a draft. It can
    approve nothing, and its grades never count as yours.
    """
    from scout_api import Scout

    from ._server import make_server

    make_server(Scout(workspace), model=grader if allow_writes else None).run()
