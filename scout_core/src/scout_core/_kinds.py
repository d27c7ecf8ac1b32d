"""The kinds of component that the core works with, public as `scout_core.kinds`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._components import Kind

if TYPE_CHECKING:
    import click

    from ._labels import Annotator
    from ._protocols import Critic, Drafter, Gate, Judge, Matcher, Source
    from ._reader import Reader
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

ANNOTATOR: Kind[Annotator] = Kind("annotator")
"""Named by the label that it gives. Every installed annotator runs."""

STORE: Kind[Store] = Kind("store")
"""A store is named by its URL scheme. The factory also takes the URL."""

READER: Kind[Reader] = Kind("reader")
"""Use it through `workspace.reader`."""

COMMAND: Kind[click.Command] = Kind("command")
"""The factory is the command itself. A name such as `project add` puts it in a group."""
