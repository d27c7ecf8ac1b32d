"""`scout store copy` and `scout store backup`."""

from scout_core import Component, hookimpl, kinds

_COMMANDS = {
    "store": ("store", "Copy and back up the store."),
    "store copy": ("copy_", "Copy the store into an empty database, and verify it."),
    "store backup": ("backup", "Write the store to one file, even during a scan."),
}


@hookimpl
def scout_components() -> list[Component]:
    return [
        Component(kinds.COMMAND, name, "1", f"{__name__}._commands:{target}", summary)
        for name, (target, summary) in _COMMANDS.items()
    ]
