"""A manifest as Markdown, for the person who reviews it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ._findings import CLASSES

_IDS_SHOWN = 200


def corruption_report(manifest: Mapping[str, Any]) -> str:
    classes = manifest["classes"]
    found = {name: each for name, each in classes.items() if each["count"]}
    lines = [
        *_heading("Grade corpus audit", manifest),
        f"{manifest['affected_total']:,} of {manifest['total_eligible_grades']:,} unflagged grades "
        "are affected.",
        *_table(
            ("Class", "Meaning", "Grades", "Disposition"),
            (
                (f"`{name}`", CLASSES[name], each["count"], each["disposition"] * (name in found))
                for name, each in classes.items()
            ),
        ),
    ]
    for name, each in found.items():
        lines += ["", f"## {name}", "", f"- Grades: {_ids(each['grade_ids'])}"]
        lines += [f"- Evaluations, for `scout why`: {_ids(each['evaluation_ids'])}"]
    if shared := manifest["intersections"]:
        rows = ((f"`{pair}`", _ids(ids)) for pair, ids in shared.items())
        lines += ["", "## In two classes", *_table(("Classes", "Grades"), rows)]
    if found:
        lines += ["", "Review these, then run `scout grade-corpus remediate` with the manifest."]
    return "\n".join(lines) + "\n"


def convergence_report(manifest: Mapping[str, Any]) -> str:
    states = ("converged", "missing_revision", "divergent_revision")
    lines = [
        *_heading("Grade convergence audit", manifest),
        f"{manifest['converged_count']:,} of {manifest['total_grades']:,} grades equal their "
        "latest revision.",
        *_table(("State", "Grades"), ((f"`{s}`", manifest[f"{s}_count"]) for s in states)),
    ]
    if missing := manifest["missing_revision_grade_ids"]:
        lines += ["", "## missing_revision", "", f"Grades: {_ids(missing)}"]
    if mismatches := manifest["mismatches"]:
        rows = ((id, ", ".join(fields)) for id, fields in mismatches.items())
        lines += ["", "## divergent_revision", *_table(("Grade", "Fields that differ"), rows)]
    if missing or mismatches:
        lines += ["", "If these rows are right, run `scout grade-corpus convergence-repair`."]
    return "\n".join(lines) + "\n"


def _heading(title: str, manifest: Mapping[str, Any]) -> list[str]:
    target = re.sub(r"[`\s]", " ", manifest["db_target"])
    return [
        f"# {title}",
        "",
        f"- Database: `{target}`, format {manifest['db_schema_version']}",
        f"- Run at: {manifest['run_at']}",
        f"- Digest: `{manifest['digest']}`",
        "",
    ]


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    every = [heads, ["---"] * len(heads), *rows]
    return ["", *(f"| {' | '.join(map(str, row))} |" for row in every)]


def _ids(ids: Sequence[int]) -> str:
    more = f", and {len(ids) - _IDS_SHOWN:,} more in the manifest" * (len(ids) > _IDS_SHOWN)
    return (", ".join(map(str, ids[:_IDS_SHOWN])) or "none") + more
