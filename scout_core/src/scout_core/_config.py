"""`scout.yaml`: the core's keys, the sources, and the sections that plugins claim."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

import attrs
from attrs import field, frozen, validators

from . import _kinds as kinds
from ._components import resolve
from ._errors import ConfigError
from ._reading.structure import make_converter, structure, unstructure, with_plain_keys
from ._reading.yaml_text import read_yaml
from ._records.posts import canonical_json, sha256
from ._registry import Registry


def _any_case(name: str) -> str:
    return name.lower()


@frozen(kw_only=True)
class SourceSettings:
    """One entry of `sources`. A source's plugin subclasses this to add its own keys."""

    plugin: str = field(converter=_any_case)
    name: str = ""
    """Its cursor and health are kept under this name."""
    url: str = ""
    projects: tuple[str, ...] = ()
    prefilter: bool = False
    interval_seconds: float = field(default=300, validator=validators.gt(0))
    look_back_days: float = field(default=7, validator=[validators.ge(0), validators.le(18_000)])
    follow_days: float = field(
        default=14,
        validator=[validators.ge(0), validators.le(18_000)],
        metadata={"help": "How long to follow a relevant thread, or one the team has replied in."},
    )
    follow_requests: int = field(
        default=20,
        validator=validators.ge(0),
        metadata={"help": "How many requests each poll may spend on following threads."},
    )

    streams: ClassVar[bool] = False
    """Whether the source can stay open. If so, `interval_seconds` is the pause to reconnect."""


def _default_name(source: SourceSettings) -> str:
    # Only the URL's host appears in the name, because the rest may hold a token.
    url = urlsplit(source.url)
    name = "@".join(filter(None, [source.plugin, url.hostname]))
    return f"{name}-{sha256(source.url)[:6]}" if url.path.strip("/") or url.query else name


def _named(sources: tuple[SourceSettings, ...]) -> tuple[SourceSettings, ...]:
    """Name the sources. A name never depends on the order, or a source could get another's
    cursor."""
    uses = Counter(source.name or _default_name(source) for source in sources)
    named: dict[str, SourceSettings] = {}
    for source in sources:
        name = source.name or _default_name(source)
        if uses[name] > 1 and not source.name:
            name += "-" + sha256(canonical_json(unstructure(source)))[:6]
        if name in named:
            raise ValueError(f"two sources are named {name!r}; give each a name of its own")
        named[name] = attrs.evolve(source, name=name)
    return tuple(named.values())


@frozen(kw_only=True)
class Config:
    store: str = "sqlite:///scout.db"
    matcher: str = "keywords"
    relevance: str = field(default="embedding", converter=_any_case)
    drafter: str = field(default="facts", converter=_any_case)
    critic: str = field(default="", converter=_any_case)
    """By default this is the critic that goes with the drafter. `none` turns the critic off."""
    required_gates: tuple[str, ...] = ("content_invariants", "author_rate")
    """Every installed gate runs. If one of these is not installed, drafts are blocked."""
    sources: tuple[SourceSettings, ...] = field(default=(), converter=_named)
    default_length_limit: int = field(default=2000, validator=validators.gt(0))
    max_attempts: int = field(default=5, validator=validators.gt(0))
    retention_days: int = field(default=90, validator=[validators.gt(0), validators.le(36_500)])
    choose: Mapping[str, str] = field(factory=dict)


def read_config(path: Path, registry: Registry) -> Config:
    """The config, as a subclass of `Config` with a field for each plugin's section."""
    data = read_yaml(path) if path.exists() else {}
    try:
        given = with_plain_keys(data)
    except ValueError as error:
        raise ConfigError(f"{path}: {error}") from error
    choose = structure({"choose": given.get("choose")}, Config, path).choose
    sections = {
        # An unused section is still a key to suggest, but its class need not be imported.
        key: field(default=None, type=resolve(cls) if key in given else Any)
        for claimed in registry.hooks.scout_sections()
        for key, cls in claimed.items()
    }
    converter = make_converter()

    def structure_source(entry: Any, _: object) -> Any:
        entry = with_plain_keys({"plugin": entry} if isinstance(entry, str) else entry)
        if "plugin" not in entry:
            raise ValueError("say which `plugin` reads this source")
        settings = registry.find(kinds.SOURCE, str(entry["plugin"]), choose).settings
        if settings is None:
            return make_converter().structure(entry, SourceSettings)
        return converter.structure(entry, resolve(settings))

    converter.register_structure_hook_func(lambda cls: cls is SourceSettings, structure_source)
    cls = attrs.make_class("Config", sections, bases=(Config,), frozen=True, kw_only=True)
    config: Config = structure(given, cls, path, converter=converter)
    return config
