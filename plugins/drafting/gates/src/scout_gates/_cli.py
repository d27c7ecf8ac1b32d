"""`scout gate`."""

import json
from typing import BinaryIO

import click
from attrs import asdict

from scout_core import (
    ConfigError,
    Draft,
    Violation,
    Workspace,
    json_option,
    pass_workspace,
    say,
    say_json,
    structure,
    unique_keys,
)

from ._content import check_draft

_MAX_BYTES = 2_000_000


@click.command()
@click.option("--project", required=True, help="The project whose dossier the draft must keep to.")
@click.option("--platform", required=True, help="The platform whose length limit applies.")
@click.option(
    "--draft",
    "file",
    required=True,
    type=click.File("rb"),
    help="The draft, as JSON with a posture and segments; - is standard input.",
)
@json_option
@pass_workspace
def gate(workspace: Workspace, project: str, platform: str, file: BinaryIO, as_json: bool) -> None:
    """Check one draft's content against a dossier. Exit with status 1 if it is blocked."""
    dossiers, draft = workspace.dossiers(), _read_draft(file)
    if dossier := dossiers.get(project):
        text = draft.render(dossier)
        violations = check_draft(draft, dossier, workspace.platform(platform))
    else:
        message = f"No project is named {project!r} (projects: {', '.join(dossiers) or 'none'})."
        text, violations = "", [Violation("missing_dossier", message)]
    if as_json:
        say_json(
            {
                "passed": not violations,
                "reason_codes": list(dict.fromkeys(each.reason_code for each in violations)),
                "violations": [asdict(each) for each in violations],
                "text": text,
            }
        )
    elif violations:
        say("Blocked.")
        for violation in violations:
            say(f"  {violation.reason_code}: {violation.message}")
            if violation.offending_text:
                index = violation.segment_index
                where = "text" if index is None else f"segments[{index}]"
                say(f"    {where}: {violation.offending_text[:300]!r}")
    else:
        say(f"Passed. The text to paste:\n{text}")
    if violations:
        raise click.exceptions.Exit(1)


def _read_draft(file: BinaryIO) -> Draft:
    name, content = getattr(file, "name", "<stdin>"), file.read(_MAX_BYTES + 1)
    if len(content) > _MAX_BYTES:
        raise ConfigError(f"{name}: larger than the limit of 2 MB")
    try:
        data = json.loads(content, object_pairs_hook=unique_keys)
    except json.JSONDecodeError as error:
        raise ConfigError(
            f"{name}, line {error.lineno}: not JSON ({error.msg}). A draft looks like "
            '{"posture": "answer", "segments": [{"type": "resource", "resource_id": "docs"}]}.'
        ) from error
    except UnicodeDecodeError as error:
        raise ConfigError(f"{name}: not UTF-8 text; save it as UTF-8") from error
    except RecursionError as error:
        raise ConfigError(f"{name}: nested too deeply to be a draft") from error
    except ValueError as error:
        raise ConfigError(f"{name}: {error}") from error
    return structure(data, Draft, name)
