from tests.loopback import no_waiting
from tests.plugins.surfaces.notify.support import receiver

__all__ = ["no_waiting", "receiver"]
