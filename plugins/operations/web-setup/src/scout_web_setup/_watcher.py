"""Runs `scout watch` on a thread of the web UI's process."""

import threading

from scout_core import ScoutError, Workspace, log
from scout_live.api import Watch


class Watcher(threading.Thread):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(name="watch", daemon=True)
        self._watch = Watch(workspace)
        self.error = ""
        """Why it could not start, if it could not."""

    def run(self) -> None:
        try:
            self._watch.run()
        except (ScoutError, OSError) as error:
            self.error = str(error)
            log.error("%s", error)

    def close(self, seconds: float | None = None) -> None:
        self._watch.stop.set()
        self.join(seconds)
