"""The kinds of component that the core works with, public as `scout_core.kinds`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._components import Kind

if TYPE_CHECKING:
    import click

    from ._protocols import Critic, Drafter, Gate, Judge, Matcher, Source
    from ._records.posts import Platform
    from ._store import Store

SOURCE: Kind[Source] = Kind("source")
"""The factory also takes the source's settings, and does no I/O with a service."""

PLATFORM: Kind[Platform] = Kind("platform")

MATCHER: Kind[Matcher] = Kind("matcher")
"""The factory also takes the dossiers."""

JUDGE: Kind[Judge] = Kind("evaluator", "judge")
CRITIC: Kind[Critic] = Kind("evaluator", "critic")
GATE: Kind[Gate] = Kind("evaluator", "gate")
DRAFTER: Kind[Drafter] = Kind("drafter")

STORE: Kind[Store] = Kind("store")
"""Named by its URL scheme. The factory also takes the URL."""

COMMAND: Kind[click.Command] = Kind("command")
"""The factory is the command itself. A name such as `project add` puts it in a group."""
