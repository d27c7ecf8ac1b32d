"""The test kit. For its `scout` fixture, put `pytest_plugins = ["scout_core.testing"]` in your
top-level conftest.py.

To hold a component to its kind's contract, subclass that kind's suite as `class TestMine(...)`.
"""

from ._evaluator_suites import CriticSuite, DrafterSuite, GateSuite, JudgeSuite
from ._fakes import Clock, FakeSource, Plugin
from ._renderer_suite import RendererSuite
from ._sandbox import Sandbox, scout
from ._source_suite import Service, SourceSuite
from ._store_suite import StoreSuite

__all__ = [
    "Clock", "CriticSuite", "DrafterSuite", "FakeSource", "GateSuite", "JudgeSuite", "Plugin",
    "RendererSuite", "Sandbox", "Service", "SourceSuite", "StoreSuite", "scout",
]  # fmt: skip
