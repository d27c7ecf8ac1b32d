"""Defines the `--output` option of `digest` and `export`."""

from pathlib import Path
from typing import IO

import click

output_option = click.option(
    "--output",
    "-o",
    metavar="FILE",
    type=click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path),
    default="-",
    help="Write to this file. [default: standard output]",
)


def open_output(path: Path) -> IO[bytes]:
    """The file is binary, so that its encoding and line ends are the same on every system."""
    return click.open_file(path, "wb")
