"""Scout's core: the records, hooks and pipeline that every plugin builds on.

The names in `__all__`, which `_api` lists, and those of `scout_core.testing` are public.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._api import *  # noqa: F403
else:
    # Registering a plugin needs only these, so `scout --help` loads no others.
    from . import _kinds as kinds  # noqa: F401
    from ._components import Component, Kind, Profile, hookimpl, hookspec  # noqa: F401

    def __getattr__(name):
        if name != "__all__" and (name.startswith("_") or name == "testing"):
            raise AttributeError(name)
        from . import _api

        return getattr(_api, name)

    def __dir__():
        return __getattr__("__all__")
