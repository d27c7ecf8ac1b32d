"""`scout`, which prints a line once it has imported its plugins and the stores."""

from importlib import import_module

from scout_core._cli.shell import Shell
from scout_core._registry import Registry

if __name__ == "__main__":
    shell = Shell(Registry())
    import_module("scout_store_postgres.internal")
    print(flush=True)
    shell.main(prog_name="scout")
