"""`scout grade import`."""

import click

from scout_core import Workspace, json_option, log, pass_workspace, plural, say, say_json

from .._grade_file import import_grades
from .._settings import learning_notice
from .options import grader_option, project_option


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@project_option
@grader_option
@json_option
@pass_workspace
def import_(
    workspace: Workspace, file: str, project: str | None, grader: str | None, as_json: bool
) -> None:
    """Record the grades in FILE, which is CSV or JSON Lines. - is standard input.

    Each row has `evaluation_id` or `post_id`, and either `relevant` (true or false) or the fields
    of a full grade. If any row is wrong, nothing is written.
    """
    read, saved = import_grades(workspace, file, project, grader)
    if not read:
        log.warning("%s holds no grades", "standard input" if file == "-" else file)
    for platform in sorted({each.about.platform for each in saved}):
        if notice := learning_notice(workspace, platform):
            log.info("%s", notice)
    if any(each.grade["edited_text"] for each in saved):
        log.info("`%s grade phrasings` lists what the corrections offer.", workspace.command)
    if as_json:
        say_json({"read": read, "imported": len(saved), "unchanged": read - len(saved)})
        return
    unchanged = f" {read - len(saved):,} were known already." if read > len(saved) else ""
    say(f"Imported {plural(len(saved), 'grade')}.{unchanged}")
    if saved:
        say(f"Next: `{workspace.command} rescore` applies them to the stored posts.")
