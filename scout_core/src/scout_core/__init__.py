"""Scout's core: the records, hooks and pipeline that every plugin builds on.

The names in `__all__`, which `_api` lists, and those of `scout_core.testing` are public.
"""

TYPE_CHECKING = False  # Even `typing` takes time to import, in which Ctrl-C has no handler yet.

if TYPE_CHECKING:
    from ._api import *  # noqa: F403
else:

    def __getattr__(name):
        if name != "__all__" and (name.startswith("_") or name == "testing"):
            raise AttributeError(name)
        # Registering a plugin needs only the first two modules, so `scout --help` loads no others.
        if name == "kinds":
            from . import _kinds

            return _kinds
        if name in ("Component", "Kind", "Profile", "hookimpl", "hookspec"):
            from . import _components as home
        else:
            from . import _api as home
        return getattr(home, name)

    def __dir__():
        return __getattr__("__all__")
