"""A small manual, and a workspace whose dossier names it."""

URL = "https://acme.example/docs/"
RESTART = "Can acme workers be restarted now and then to free memory?"
RESTARTING = "A worker is restarted after a set number of tasks, which frees its memory."
WORKERS = f"""\
# Workers

Start one with the command below.

## Restarting workers

{RESTARTING} Set `max_tasks` to choose the number.

```sh
acme work --max-tasks 100
```

## Logging

Each line goes to standard error.
"""
BACKUPS = """\
Backups
=======

Restoring
---------

Copy the snapshot over the database file to restore it.
"""


def with_docs(scout, url=URL, **keys):
    scout.write("docs/guide/workers.md", WORKERS)
    scout.write("docs/backups.rst", BACKUPS)
    scout.dossier(docs=[{"path": "docs", "url": url}], **keys)
    return scout


def passages(scout, question, **options):
    [row] = scout.rows("answer", "acme", question, **options)
    return row["passages"]
