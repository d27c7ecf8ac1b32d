"""The test kit. For its `scout` fixture, put `pytest_plugins = ["scout_core.testing"]` in your
top-level conftest.py."""

from ._fakes import Clock, FakeSource, Plugin
from ._sandbox import Sandbox, scout

__all__ = ["Clock", "FakeSource", "Plugin", "Sandbox", "scout"]
