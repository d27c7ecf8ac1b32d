"""Runs `grade-corpus` on a sandbox's database."""

import json


def audit(scout, command="audit"):
    """Returns the manifest, which is left in `COMMAND.json`."""
    manifest = scout.root / f"{command}.json"
    outputs = ["--manifest-output", manifest, "--report-output", manifest.with_suffix(".md")]
    uri = f"{(scout.root / 'scout.db').as_uri()}?mode=ro"
    scout.run("grade-corpus", command, "--db-uri", uri, *outputs, "--replace")
    return json.loads(manifest.read_text())


def _repair(scout, command, manifest, options, status):
    files = ["--db-path", scout.root / "scout.db", "--manifest", scout.root / manifest]
    result = scout.run("grade-corpus", command, *files, *options, status=status)
    return result.stderr if status else json.loads(result.stdout)


def remediate(scout, *options, replacements=None, status=0):
    if replacements is not None:
        file = scout.write("replacements.json", json.dumps(replacements))
        options = (*options, "--replacement-manifest", file)
    return _repair(scout, "remediate", "audit.json", options, status)


def converge(scout, *options, status=0):
    return _repair(scout, "convergence-repair", "convergence-audit.json", options, status)
