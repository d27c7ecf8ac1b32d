"""Sends what is due. Each notifier has its own outcome, and none can fail a scan."""

from scout_core import ConfigError, Scan, Workspace, log, plural

from . import NOTIFIER
from ._health import refresh_digest
from ._messages import compose, sample
from ._notifier import DeliveryError, Message
from ._outbox import Outbox
from ._settings import NotifierSettings, notifiers


def after_scan(scan: Scan) -> str | None:
    if scan.purpose.is_continuous:
        return None  # Its ticks deliver, so that a slow service never holds up judging.
    workspace, eager = scan.workspace, scan.purpose.is_production
    told = [
        f"{settings.name} of {plural(posts, 'post')}"
        for settings in notifiers(workspace)
        if (posts := deliver(workspace, settings, eager=eager))
    ]
    return f"Notified {', '.join(told)}." if told else None


def send_sample(workspace: Workspace, settings: NotifierSettings) -> DeliveryError | None:
    """Try a notifier. One that had stopped starts again if the sample arrives."""
    if not (error := attempt(workspace, settings, sample(workspace))):
        Outbox(workspace, settings).resume()
        refresh_digest(workspace)
    return error


def tick(workspace: Workspace) -> None:
    for settings in notifiers(workspace):
        if posts := deliver(workspace, settings, eager=False):
            log.info("Notified %s of %s.", settings.name, plural(posts, "post"))


def deliver(workspace: Workspace, settings: NotifierSettings, *, eager: bool) -> int:
    """Send any message that failed before, then each burst, and then the new alerts.

    Returns how many posts were sent.
    """
    outbox, posts = Outbox(workspace, settings), 0
    for _ in range(2 + len(outbox.bursts.messages())):
        if not (claim := outbox.claim(eager=eager)):
            break
        burst_at = outbox.bursts.queued_at(claim.message)
        message = compose(workspace, settings, claim, *outbox.contents(claim), burst_at)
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
