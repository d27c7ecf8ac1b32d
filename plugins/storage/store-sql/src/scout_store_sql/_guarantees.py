"""What a plugin that is no longer installed was guaranteeing, as its stored tables declare it."""

from collections.abc import Iterator
from typing import Any

from scout_core import ConfigError, Workspace

from . import SCHEMA
from ._database import Database
from ._layout import stored_schemas

# The first release stored no declarations, so these are the ones that its tables would have made.
_FIRST_RELEASE: dict[str, dict[str, Any]] = {
    table: {"plugin": f"scout-{plugin}", "holds_post_text": True}
    for plugin, tables in {
        "canonical": ["canonical_texts"],
        "embedding": ["post_vectors"],
        "grading": ["grades", "feedback_texts"],
        "llm": ["model_answers"],
        "notify": ["notify_alerts"],
        "phase1": ["parent_explanations"],
        "workers": ["job_reports"],
    }.items()
    for table in tables
} | {
    "paa_declarations": {
        "plugin": "scout-paa",
        "governs_scans_when": """content LIKE '%"deployment":"active"%' AND id = (
            SELECT MAX(id) FROM paa_declarations WHERE task = 'inbound_reply_surfacing')""",
    }
}


def require_scan_governors(db: Database, workspace: Workspace) -> None:
    """Raises `ConfigError` if a missing plugin was deciding what a scan may do."""
    missing = {
        declared["plugin"]
        for table, declared in _ownerless(db, workspace)
        if (condition := declared.get("governs_scans_when")) and _has_row(db, table, condition)
    }
    if missing:
        raise ConfigError(
            f"scans of this workspace are governed by {_named(missing)}, so nothing was scanned. "
            "Install what is missing. To do without a plugin, first use it to turn its control off."
        )


def require_text_holders(db: Database, workspace: Workspace) -> None:
    """Raises `ConfigError` if erasing a post could leave its text in a missing plugin's tables."""
    missing = {
        declared["plugin"]
        for table, declared in _ownerless(db, workspace)
        if declared.get("holds_post_text") and _has_row(db, table, "TRUE")
    }
    if missing:
        raise ConfigError(
            f"text from posts is also kept by {_named(missing)}, so nothing was erased. "
            "Install what is missing, so that every copy can be erased."
        )


def _ownerless(db: Database, workspace: Workspace) -> Iterator[tuple[str, dict[str, Any]]]:
    installed = workspace.registry.names(SCHEMA)
    for name, schema in stored_schemas(db).items():
        if name not in installed:
            for table, layout in schema.tables.items():
                yield table, layout if "plugin" in layout else _FIRST_RELEASE.get(table, {})


def _has_row(db: Database, table: str, condition: str) -> bool:
    return bool(db.run(f'SELECT 1 FROM "{table}" WHERE {condition} LIMIT 1').fetchall())


def _named(plugins: set[str]) -> str:
    verb = "is" if len(plugins) == 1 else "are"
    return f"{' and '.join(sorted(plugins))}, which {verb} not installed"
