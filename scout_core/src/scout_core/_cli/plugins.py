"""`scout plugins`."""

from dataclasses import asdict

import click

from .._terminal import say, say_json
from .._workspace import Workspace
from .options import json_option, pass_workspace


@click.group()
def plugins() -> None:
    """Work with plugins."""


@click.command("list")
@click.option("--kind", metavar="KIND", help="Only this kind, such as source or evaluator.")
@json_option
@pass_workspace
def list_(workspace: Workspace, kind: str | None, as_json: bool) -> None:
    """List the identity of everything that the installed plugins offer."""
    rows = [("KIND", "NAME", "VERSION", "DISTRIBUTION", "SUMMARY")]
    for component, distribution in workspace.registry.offers():
        if kind in (None, component.kind.name, component.kind.role):
            identity = component.identity
            row = (identity.kind, identity.name, identity.version, distribution, component.summary)
            rows.append(row)
            if as_json:
                keys = dict(zip(map(str.lower, rows[0]), row, strict=True))
                say_json(asdict(identity) | keys | {"role": component.kind.role or None})
    if not as_json:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            say("  ".join(map(str.ljust, row, widths)).rstrip())
