"""Runs `grade-corpus` on a sandbox's database."""

import json

from tests.stores import dump


def target(scout):
    """What --db-path takes."""
    url = scout.open().config.store
    return scout.root / "scout.db" if url.startswith("sqlite") else url


def read_only_uri(scout):
    where = target(scout)
    return where if isinstance(where, str) else f"{where.as_uri()}?mode=ro"


def contents(scout):
    """The file's very bytes, where there is a file."""
    where = target(scout)
    return dump(scout) if isinstance(where, str) else where.read_bytes()


def audit(scout, command="audit"):
    """Returns the manifest, which is left in `COMMAND.json`."""
    manifest = scout.root / f"{command}.json"
    outputs = ["--manifest-output", manifest, "--report-output", manifest.with_suffix(".md")]
    scout.run("grade-corpus", command, "--db-uri", read_only_uri(scout), *outputs, "--replace")
    return json.loads(manifest.read_text())


def _repair(scout, command, manifest, options, status):
    files = ["--db-path", target(scout), "--manifest", scout.root / manifest]
    result = scout.run("grade-corpus", command, *files, *options, status=status)
    return result.stderr if status else json.loads(result.stdout)


def remediate(scout, *options, replacements=None, status=0):
    if replacements is not None:
        file = scout.write("replacements.json", json.dumps(replacements))
        options = (*options, "--replacement-manifest", file)
    return _repair(scout, "remediate", "audit.json", options, status)


def converge(scout, *options, status=0):
    return _repair(scout, "convergence-repair", "convergence-audit.json", options, status)
