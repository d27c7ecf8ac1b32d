"""The public names of `scout_core`, which loads them on first use."""

from . import _kinds as kinds
from ._cli.options import Moment, json_option, pass_workspace
from ._cli.scan import finish_scan, prepare_scan
from ._components import Component, Identity, Kind, Profile, hookimpl, hookspec
from ._config import SourceSettings
from ._errors import ConfigError, ScoutError, SourceError, StoreError
from ._explain import explain
from ._protocols import Critic, Drafter, Fetch, Gate, Judge, Matcher, Preparer, Ranker, Source
from ._reading.structure import structure, unstructure
from ._reading.times import parse_time
from ._reading.yaml_text import read_yaml
from ._records.dossier import (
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
from ._records.evaluations import Assessment, Check, Evaluation, Oversight, Section, Status
from ._records.posts import (
    MAX_POST_CHARACTERS,
    Batch,
    Deletion,
    Erasure,
    Platform,
    Post,
    canonical_json,
    sha256,
)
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
from ._scan.scan import Scan
from ._scratch import scratch_workspace
from ._store import Arrival, Candidate, Query, SourceState, Store
from ._terminal import log, plural, printable, progress, say, say_json
from ._workspace import Workspace

__all__ = [
    "MAX_POST_CHARACTERS", "Arrival", "Assessment", "Batch", "Candidate", "Case", "Check",
    "Component", "ConfigError", "Critic", "Critique", "Deletion", "Dossier", "Draft", "Drafter",
    "Erasure", "Evaluation", "Examples", "Fact", "Failed", "Fetch", "Gate", "Hits", "Identity",
    "Intake", "Judge", "Judgment", "Keyword", "Kind", "KnownGap", "Matcher", "Moment", "Oversight",
    "Platform", "Post", "Postponed", "Preparer", "Profile", "Prohibition", "Proposal", "Query",
    "Ranker", "Resource", "Scan", "ScoutError", "Section", "Segment", "Source", "SourceError",
    "SourceSettings", "SourceState", "Status", "Store", "StoreError", "Verdict", "Violation",
    "Workspace", "canonical_json", "explain", "finish_scan", "hookimpl", "hookspec", "json_option",
    "kinds", "log", "parse_time", "pass_workspace", "plural", "prepare_scan", "printable",
    "progress", "read_yaml", "say", "say_json", "scratch_workspace", "sha256", "structure",
    "unstructure",
]  # fmt: skip
