"""The `workers` section of scout.yaml."""

from attrs import field, frozen, validators

HEARTBEAT_SECONDS = 1


@frozen(kw_only=True)
class WorkerSettings:
    job_size: int | None = field(
        default=None, validator=validators.optional([validators.gt(0), validators.le(10_000)])
    )
    """How many candidates go in a job. By default this depends on the judge and the backlog."""
    dead_after_seconds: float = field(
        default=15, validator=[validators.ge(3 * HEARTBEAT_SECONDS), validators.le(86_400)]
    )
    wait_seconds: float = field(default=60, validator=validators.ge(0))
    """How long a scan waits when it has no worker, or cannot reach the store."""
