"""What the store says is in force, whatever this machine's files say."""

from peewee import fn

from scout_core import Workspace
from scout_store_sql.api import sql_store

from ._folder import shipped
from ._records import Declaration, Position
from ._tables import AutonomyEvents, PaaDeclarations

_EXECUTED = ("motion_proposed", "motion_approved", "position_changed")


def all_declarations(workspace: Workspace) -> list[Declaration]:
    """Every declaration that has been in force, oldest first, from the shipped ones on."""
    rows = sql_store(workspace).db.rows(PaaDeclarations.select().order_by(PaaDeclarations.id))
    adopted = (Declaration(row.content, row.adopted_at, row.after_event) for row in rows)
    return [*shipped().values(), *adopted]


def in_force(workspace: Workspace) -> dict[str, Declaration]:
    return {each.task: each for each in all_declarations(workspace)}


def append(workspace: Workspace, declaration: Declaration) -> None:
    db = sql_store(workspace).db
    [last] = db.column(AutonomyEvents.select(fn.MAX(AutonomyEvents.sequence)))
    row = {"task": declaration.task, "content": declaration.content, "after_event": last or 0}
    db.insert(PaaDeclarations, **row, adopted_at=workspace.now())


def fold(workspace: Workspace, declaration: Declaration, scope: str | None) -> Position:
    from ._events import EventLog  # A scan in shadow never needs the runtime.

    log = EventLog(workspace)
    event = log.get_latest_position_changed_event(
        task=declaration.task, declaration_version=declaration.version, scope=scope
    )
    motion = log.get_autonomy_events_for_motion(event.motion_id) if event else []
    if event and tuple(each.event for each in motion) != _EXECUTED:
        problem = f"event {event.id} changes the position of {declaration} with no approved motion"
        return Position(declaration, scope, event, problem)
    return Position(declaration, scope, event)


def revision(workspace: Workspace) -> list[object]:
    """Return a value that changes with any position or declaration.

    It is read for each batch, so it is written as plain SQL.
    """
    db = sql_store(workspace).db
    with db.errors():
        cursor = db.connection.execute_sql(
            "SELECT (SELECT id FROM autonomy_events ORDER BY sequence DESC LIMIT 1), "
            "(SELECT content FROM paa_declarations ORDER BY id DESC LIMIT 1), "
            "(SELECT MAX(id) FROM paa_declarations)"
        )
        return list(cursor.fetchall())
