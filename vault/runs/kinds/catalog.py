"""Every kind of run, by the name that its journal has."""

from linkgraph.errors import GroundvaultError
from vault.runs.kinds.interface import RunKind
from vault.runs.kinds.reground import Reground
from vault.runs.kinds.sweep import Sweep
from vault.runs.kinds.workflow import Verify, WorkflowRun
from vault.runs.record.run import Run

KINDS: tuple[RunKind, ...] = (
    Sweep(),
    Reground(),
    Verify(),
    WorkflowRun(),
)


def kind_of(run: Run) -> RunKind:
    for kind in KINDS:
        if kind.name == run.kind:
            return kind
    raise GroundvaultError(f"run {run.id} is a `{run.kind}`, which this version does not know", "upgrade groundvault")
