"""Sends what is due. Each notifier has its own outcome, and none can fail a scan."""

from scout_core import ConfigError, Scan, Workspace, log, plural

from . import NOTIFIER
from ._health import refresh_digest
from ._messages import compose
from ._notifier import DeliveryError, Message
from ._outbox import Outbox
from ._settings import NotifierSettings, notifiers


def after_scan(scan: Scan) -> str | None:
    if scan.purpose == "watch":
        return None  # Its ticks deliver, so that a slow service never holds up judging.
    workspace, eager = scan.workspace, scan.purpose == "scan"
    told = [
        f"{settings.name} of {plural(posts, 'post')}"
        for settings in notifiers(workspace)
        if (posts := deliver(workspace, settings, eager=eager))
    ]
    return f"Notified {', '.join(told)}." if told else None


def tick(workspace: Workspace) -> None:
    for settings in notifiers(workspace):
        if posts := deliver(workspace, settings, eager=False):
            log.info("Notified %s of %s.", settings.name, plural(posts, "post"))


def deliver(workspace: Workspace, settings: NotifierSettings, *, eager: bool) -> int:
    """Send the message that an earlier attempt left, and then one for all that has come since.

    Returns how many posts were told of.
    """
    outbox, posts = Outbox(workspace, settings), 0
    for _ in range(2):
        if not (claim := outbox.claim(eager=eager)):
            break
        message = compose(workspace, settings, claim, *outbox.contents(claim))
        error = attempt(workspace, settings, message) if message.digest.total else None
        if error and error.content:
            # One post that a filter dislikes must not block the outbox for ever.
            log.warning("notifier %s: %s. Trying with only the counts.", settings.name, error)
            error = attempt(workspace, settings, message.bare())
        outbox.record(claim, error)
        if error or claim.error:
            refresh_digest(workspace)
        if error:
            log.warning("notifier %s: %s. The message is kept.", settings.name, error)
            break
        posts += message.digest.total
    return posts


def attempt(
    workspace: Workspace, settings: NotifierSettings, message: Message
) -> DeliveryError | None:
    try:
        workspace.build(NOTIFIER, settings.plugin, settings).send(message)
    except DeliveryError as error:
        return error
    except ConfigError as error:
        return DeliveryError(str(error))
    except Exception as error:
        # Its text is left out, since nobody has cleared it of secrets.
        log.debug("notifier %s", settings.name, exc_info=True)
        crash = f"its plugin crashed with {type(error).__name__}; `scout --debug` shows where"
        return DeliveryError(crash)
    return None
