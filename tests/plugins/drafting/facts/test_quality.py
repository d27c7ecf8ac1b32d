import subprocess
import sys

import pytest


@pytest.mark.data
@pytest.mark.model
def test_banking77_reaches_its_target(data, pytestconfig):
    line = [sys.executable, "-m", "benchmarks.facts", data / "banking77"]
    printed = subprocess.check_output(line, cwd=pytestconfig.rootpath, text=True)
    [row] = (row for row in printed.splitlines() if row.startswith("default settings"))
    precision, coverage, _ = map(float, row.split()[2:])
    assert precision >= 0.881
    assert coverage >= 0.513
