"""`scout notify`."""

from collections.abc import Sequence

import click

from scout_core import (
    ConfigError,
    ScoutError,
    Workspace,
    json_option,
    pass_workspace,
    plural,
    say,
    say_json,
)

from ._delivery import deliver, send_sample
from ._health import health_of
from ._settings import NotifierSettings, notifiers

_ADD_ONE = "Add one to scout.yaml, such as `notifiers: [{plugin: slack}]`"

_names = click.argument("names", metavar="[NAME]...", nargs=-1)


@click.group()
def notify() -> None:
    """Try the notifiers, see how they are doing, and send what waits."""


@click.command()
@json_option
@pass_workspace
def list_(workspace: Workspace, as_json: bool) -> None:
    """List the notifiers, and how each is doing."""
    workspace.require()
    for settings in (configured := notifiers(workspace)):
        health = health_of(workspace, settings)
        if as_json:
            say_json(health.row())
        else:
            say(f"{health.condition:<8} {settings.name} {health.summary(workspace.command)}")
    if not configured and not as_json:
        say(f"No notifier is configured. {_ADD_ONE}.")


@click.command()
@_names
@json_option
@pass_workspace
def test(workspace: Workspace, names: Sequence[str], as_json: bool) -> None:
    """Send a sample message through each notifier, or through those named.

    A notifier that had stopped starts again if it passes. Exits with 1 if any fails.
    """
    failed = 0
    for settings in _chosen(workspace, names):
        failed += bool(error := send_sample(workspace, settings))
        if as_json:
            say_json({"name": settings.name, "sent": not error, "error": error and str(error)})
        else:
            say(f"{'error' if error else 'ok':<6} {settings.name}: {error or 'sent a sample'}")
    if failed:
        raise ScoutError(f"{plural(failed, 'notifier')} failed")


@click.command()
@_names
@json_option
@pass_workspace
def send(workspace: Workspace, names: Sequence[str], as_json: bool) -> None:
    """Send what is due, without a scan. Exits with 1 if a notifier is failing or has stopped."""
    failed = 0
    for settings in _chosen(workspace, names):
        sent = deliver(workspace, settings, eager=True)
        health = health_of(workspace, settings)
        failed += bool(health.state.error)
        if as_json:
            say_json(health.row() | {"sent": sent})
        else:
            summary = health.summary(workspace.command)
            say(f"{settings.name}: sent {plural(sent, 'post')}. It {summary}")
    if failed:
        raise ScoutError(f"{plural(failed, 'notifier')} failed")


def _chosen(workspace: Workspace, names: Sequence[str]) -> list[NotifierSettings]:
    workspace.require()
    if not (chosen := notifiers(workspace, names)):
        raise ConfigError(f"no notifier is configured. {_ADD_ONE}")
    return chosen
