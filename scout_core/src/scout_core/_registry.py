"""Finds the installed plugins, and the components that they offer."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from importlib.metadata import PackageNotFoundError, entry_points, requires
from types import SimpleNamespace
from typing import Any, NamedTuple, cast

import pluggy

from ._catalog import where_to_get
from ._components import Component, Kind
from ._errors import ConfigError
from ._hooks import Hooks


class Offer(NamedTuple):
    component: Component
    distribution: str


def _requirements(distribution: str) -> set[str]:
    """The names of the distributions that it needs, extras aside."""
    try:
        declared = requires(distribution) or []
    except PackageNotFoundError:  # It was passed in as an object.
        return set()
    return {re.split(r"[^\w.-]", each)[0] for each in declared if "extra ==" not in each}


class Registry:
    """The plugins of one process. A broken plugin goes into `failures`, and the rest work."""

    def __init__(self, extra: Iterable[object] = (), without: Iterable[str] = ()) -> None:
        """Load each installed distribution not named in `without`, then the `extra` plugins."""
        self._manager = pluggy.PluginManager("scout")
        self._manager.add_hookspecs(Hooks)
        self._offers: dict[tuple[str, str], list[Offer]] = defaultdict(list)
        self._plugins: list[tuple[str, Any]] = []
        self.hooks = cast(Hooks, self._manager.hook)
        self.failures: list[str] = []
        skipped = set(without)
        for entry in sorted(entry_points(group="scout"), key=lambda entry: entry.value):
            distribution = entry.dist.name if entry.dist else entry.name
            if distribution not in skipped:
                try:
                    self._add(entry.load(), distribution)
                except Exception as error:
                    self.failures.append(f"the plugin {distribution} failed to load: {error!r}")
        for plugin in extra:
            self._add(plugin, getattr(plugin, "__name__", type(plugin).__name__))
        try:
            self._manager.check_pending()
        except pluggy.PluginValidationError as misspelt:
            self.failures.append(str(misspelt))

    def _add(self, plugin: Any, distribution: str) -> None:
        # This is called directly, because pluggy would not say which plugin gave each component.
        components = list(getattr(plugin, "scout_components", tuple)())
        if hasattr(plugin, "scout_hookspecs"):
            self._manager.add_hookspecs(plugin.scout_hookspecs())
        self._manager.register(plugin)
        self._plugins.append((distribution, plugin))
        for component in components:
            key = component.kind.name, component.name.lower()
            self._offers[key].append(Offer(component, distribution))

    def unable_to_use(self, store: object) -> set[str]:
        """The distributions that do not accept the store, and all that depend on those."""
        unable = {
            name
            for name, plugin in self._plugins
            if hasattr(plugin, "scout_accepts_store") and not plugin.scout_accepts_store(store)
        }
        needs = {name: _requirements(name) for name, _ in self._plugins} if unable else {}
        while more := {name for name in needs.keys() - unable if needs[name] & unable}:
            unable |= more
        return unable

    def hooks_without(self, distributions: Collection[str]) -> Hooks:
        plugins = [plugin for name, plugin in self._plugins if name in distributions]
        subset = self._manager.subset_hook_caller
        callers = {name: subset(name, plugins) for name in vars(self.hooks)}
        return cast(Hooks, SimpleNamespace(**callers))

    def offers(self) -> list[Offer]:
        """Return every component, sorted by kind and name, including those that share a name."""
        return [offer for key in sorted(self._offers) for offer in self._offers[key]]

    def names(self, kind: Kind[Any]) -> list[str]:
        return sorted({each.name for each, _ in self.offers() if each.kind == kind})

    def find(self, kind: Kind[Any], name: str, choose: Mapping[str, str]) -> Component:
        """The one component of that name. `choose` maps `kind/name` to the distribution to use."""
        key = f"{kind.name}/{name}"
        offers = self._offers.get((kind.name, name.lower()), [])
        if key in choose and offers:
            offers = [offer for offer in offers if offer.distribution == choose[key]]
            if not offers:
                raise ConfigError(f"scout.yaml: choose: {choose[key]} does not offer {key}")
        if len(offers) > 1:
            rivals = " and ".join(offer.distribution for offer in offers)
            raise ConfigError(
                f"{rivals} both offer the {kind.name} {name!r}. "
                f"Pick one in scout.yaml, as `choose: {{{key}: {offers[0].distribution}}}`."
            )
        if not offers or offers[0].component.kind != kind:
            installed = ", ".join(self.names(kind)) or "none"
            raise ConfigError(
                f"no {kind} named {name!r} is installed (installed: {installed})."
                + where_to_get(kind.name, name)
            )
        return offers[0].component
