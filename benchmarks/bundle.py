"""How `scout phase1 bundle create` grows with the number of evaluations that it audits.

Method: that of benchmarks.phase1, on the same workspaces. Each run is a new process that audits the
window, picks and redacts its records, and writes the bundle. The bundle must then verify, and its
audit must have counted every evaluation. The baseline is the same on a tenth as many.

For PostgreSQL: .ci/postgres ./run python -m benchmarks.bundle --postgres
"""

from benchmarks import phase1
from benchmarks.audit import scout


def bundle(root):
    cost = scout(root, "phase1", "bundle", "create", "--output", "bundle", "--force")
    scout(root, "phase1", "bundle", "verify", "--bundle", "bundle")
    return cost, root / "bundle/audit.json"


if __name__ == "__main__":
    phase1.main(bundle, __doc__)
