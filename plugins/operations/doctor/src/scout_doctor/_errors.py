"""Turns an error into a failed check, so that one fault does not hide the rest."""

from collections.abc import Callable, Iterable

from scout_core import Check, ScoutError, log


def guarded(subject: str, find: Callable[[], Iterable[Check] | None]) -> list[Check]:
    try:
        return list(find() or ())
    except (ScoutError, OSError) as error:
        return [Check(subject, "error", str(error))]
    except Exception as error:
        log.debug("checking %s", subject, exc_info=True)
        return [Check(subject, "error", f"It crashed: {error!r}. `scout --debug` shows where.")]
