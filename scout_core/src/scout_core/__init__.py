"""Scout's core: the records, hooks and pipeline that every plugin builds on.

The names in `_api.__all__`, and those of `scout_core.testing`, are public. The rest is internal.
"""

from typing import TYPE_CHECKING

from . import _kinds as kinds
from ._components import Component, Kind, Profile, hookimpl, hookspec

__all__ = ["Component", "Kind", "Profile", "hookimpl", "hookspec", "kinds"]

if TYPE_CHECKING:
    from ._api import *  # noqa: F403
else:

    def __getattr__(name):
        # Registering a plugin needs only the names above, so `scout --help` loads no others.
        if name.startswith("_") or name == "testing":
            raise AttributeError(name)
        from . import _api

        return getattr(_api, name)
