"""The public names of `scout_core`, which loads them on first use."""

from . import _kinds as kinds
from ._cli.options import Moment, json_option, operator_name, pass_workspace
from ._cli.scan import finish_scan, prepare_scan
from ._cli.search import search_options
from ._components import Component, Identity, Kind, Profile, hookimpl, hookspec
from ._config import SourceSettings
from ._dossier_files import read_dossier
from ._errors import ConfigError, ScoutError, SourceError, StoreError
from ._explain import explain
from ._json_keys import unique_keys
from ._labels import Annotator, correct_label
from ._protocols import Critic, Drafter, Fetch, Gate, Judge, Matcher, Preparer, Ranker, Source
from ._reader import Reader
from ._reading.structure import structure, unstructure
from ._reading.times import parse_time
from ._reading.yaml_text import read_yaml
from ._records.dossier import (
    Docs,
    Dossier,
    Examples,
    Fact,
    Hits,
    Keyword,
    KnownGap,
    Prohibition,
    Resource,
)
from ._records.drafts import Draft, Segment
from ._records.evaluations import Assessment, Check, Evaluation, Label, Oversight, Section, Status
from ._records.posts import (
    MAX_POST_CHARACTERS,
    Batch,
    Deletion,
    Erasure,
    Platform,
    Post,
    Thread,
    canonical_json,
    sha256,
)
from ._records.rows import Row, Search
from ._records.verdicts import (
    Case,
    Critique,
    Failed,
    Judgment,
    Postponed,
    Proposal,
    Verdict,
    Violation,
)
from ._scan.intake import Intake
from ._scan.purpose import Purpose
from ._scan.scan import Scan
from ._scratch import scratch_workspace
from ._search import make_search
from ._store import Arrival, Candidate, LabelStore, Query, SourceState, Store, ThreadStore
from ._terminal import log, plural, printable, progress, say, say_field, say_json
from ._workspace import Workspace

__all__ = [
    "MAX_POST_CHARACTERS", "Annotator", "Arrival", "Assessment", "Batch", "Candidate", "Case",
    "Check", "Component", "ConfigError", "Critic", "Critique", "Deletion", "Docs", "Dossier",
    "Draft", "Drafter", "Erasure", "Evaluation", "Examples", "Fact", "Failed", "Fetch", "Gate",
    "Hits", "Identity", "Intake", "Judge", "Judgment", "Keyword", "Kind", "KnownGap", "Label",
    "LabelStore", "Matcher", "Moment", "Oversight", "Platform", "Post", "Postponed", "Preparer",
    "Profile", "Prohibition", "Proposal", "Purpose", "Query", "Ranker", "Reader", "Resource", "Row",
    "Scan", "ScoutError", "Search", "Section", "Segment", "Source", "SourceError", "SourceSettings",
    "SourceState", "Status", "Store", "StoreError", "Thread", "ThreadStore", "Verdict", "Violation",
    "Workspace", "canonical_json", "correct_label", "explain", "finish_scan", "hookimpl",
    "hookspec", "json_option", "kinds", "log", "make_search", "operator_name", "parse_time",
    "pass_workspace", "plural", "prepare_scan", "printable", "progress", "read_dossier",
    "read_yaml", "say", "say_field", "say_json", "scratch_workspace", "search_options", "sha256",
    "structure", "unique_keys", "unstructure",
]  # fmt: skip
