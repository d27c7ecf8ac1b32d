"""Starts the `scout` command."""

import sys


def main() -> None:
    """Nothing is imported outside this function, so that Ctrl-C is quiet from the start."""
    try:
        from ._cli import shell

        shell.main()
    except KeyboardInterrupt:
        sys.exit("\nAborted!")


if __name__ == "__main__":
    main()
