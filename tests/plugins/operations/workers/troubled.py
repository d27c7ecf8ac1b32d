"""`scout`, with a plugin that trips over certain posts as they are recorded."""

import os
import signal

from scout_core import hookimpl
from scout_core._cli.shell import Shell
from scout_core._registry import Registry


class Trouble:
    @hookimpl
    def scout_recorded(self, scan, statuses):
        evaluations = scan.workspace.store.evaluations(list(statuses))
        texts = " ".join(each.post.text for each in evaluations)
        if "fatal" in texts:
            os.kill(os.getpid(), signal.SIGKILL)
        if "buggy" in texts:
            raise ValueError("a bug")


if __name__ == "__main__":
    Shell(Registry([Trouble()], os.environ.get("WITHOUT", "").split())).main(prog_name="scout")
