"""The `--output` option of both commands."""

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
    """Binary, so that the encoding and the line ends are the same on every system."""
    return click.open_file(path, "wb")
