"""What every test shares."""

import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["scout_core.testing", "tests.browser", "tests.stores"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # Or each full collection walks every library that any test imports.
    gc.set_threshold(50_000)  # The command line does the same.


@pytest.fixture(scope="session")
def data():
    """The folder of labelled sets and sample payloads, for tests marked `data`."""
    if "SCOUT_DATA" not in os.environ:
        pytest.fail("set SCOUT_DATA to the folder of labelled sets")
    return Path(os.environ["SCOUT_DATA"]).resolve()
