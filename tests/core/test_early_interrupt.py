import subprocess
import sys

import pytest

# It starts Scout as the installed script does, and presses Ctrl-C as the named module is imported.
SCRIPT = """
import signal, sys
sys.addaudithook(lambda event, about: event == "import" and about[0] == {module!r}
                 and signal.raise_signal(signal.SIGINT))
signal.signal(signal.SIGINT, signal.default_int_handler)
from importlib import import_module
import_module("scout_core.__main__").main()
"""


@pytest.mark.parametrize("module", ["pluggy", "click", "scout_store_sql"])
def test_ctrl_c_during_start_up_prints_no_traceback(module):
    command = [sys.executable, "-c", SCRIPT.format(module=module), "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr.strip()) == (1, "Aborted!")
