"""Says on every page of the demo's web UI that its history is synthetic."""

from scout_web import Panel

from . import _DISCLAIMER

BANNER = Panel("banner", lambda _: f'<p class="notice">{_DISCLAIMER}</p>')
