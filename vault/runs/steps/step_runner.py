"""One step: an agent in a copy of the draft, then the review, the repairs, and the journal."""

import tempfile
import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path

from linkgraph.conventions import LOG
from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.page import decode, has_links, is_page
from vault.agent.adapters.interface import AgentTask
from vault.agent.process import Outcome
from vault.runs.steps.agent_pool import AgentPool
from vault.runs.steps.prompting import fill, quoted
from vault.runs.steps.review import review
from vault.runs.scratch import remove_folder
from vault.runs.workbench import Workbench
from vault.storage.files import inside, write_atomically
from vault.workspace.folder_scan import folder_snapshot
from vault.workspace.snapshot import Snapshot

MAX_TRIES = 3
MAX_REPAIRS = 2


@dataclass(frozen=True)
class Step:
    """`vouched` pages are stamped even if the agent leaves them alone. `lacking` says what a result still needs."""

    name: str
    kind: str
    prompt: str
    values: Callable[[], dict[str, str]]
    may_write: Callable[[str], bool]
    lacking: Callable[[dict[str, bytes]], str | None] = lambda written: None
    vouched: Collection[str] = ()
    finished: Callable[[str], None] = lambda said: None  # called just before the step is journalled
    page: str | None = None


class Steps:
    """Threads may share it. Everything but the agents themselves runs under one lock."""

    def __init__(self, bench: Workbench, pool: AgentPool, scratch: Path) -> None:
        self._bench, self._pool, self._scratch = bench, pool, scratch
        self._lock = threading.Lock()

    def take(self, step: Step) -> None:
        """Afterwards the step is done, or recorded as failed, or left for a resumed run."""
        run, progress, problem = self._bench.run, self._pool.progress, ""
        for number in range(1, MAX_TRIES + 1):
            if not self._pool.may_start():
                return
            progress.note(f"{step.name}: started" if number == 1 else f"{step.name}: try {number}, after: {problem}")
            folder = Path(tempfile.mkdtemp(dir=self._scratch))
            try:
                outcome, final = self._try(step, folder / "draft")
            finally:
                progress.agents.pop(step.name, None)
                remove_folder(folder)
            if outcome.kind != "failed":
                return
            problem = outcome.text
            if final:
                break
        with self._lock:
            run.failed[step.name] = problem
            self._bench.record()
        progress.note(f"{step.name}: failed")

    def _try(self, step: Step, draft: Path) -> tuple[Outcome, bool]:
        """How it ended, and whether another try would be a waste."""
        bench, places = self._bench, {"draft": str(draft), "source": str(self._pool.source_copy.folder)}
        with self._lock:
            before = bench.look()[0]
            _lay_out(before, draft)
            prompt = fill(bench, step.prompt, step.values() | places)
        task = AgentTask(
            step.kind, step.page, prompt, self._pool.source_copy.folder, draft, reads_source=step.kind != "docs"
        )
        first = outcome = self._pool.work(step.name, task)
        for repairs in range(MAX_REPAIRS + 1):
            if outcome.kind != "finished":
                return outcome, False
            with self._lock:
                written, stray, logged = _collect(step, before, draft, bench)
                if lack := step.lacking(written):
                    return Outcome("failed", lack), False
                written = {path: before.read(path) for path in step.vouched if path in before.files} | written
                contents, problems = review(bench, written)
                if not problems:
                    self._finish(step, contents, logged or first.text, stray)
                    return outcome, True
                values = {"files": ", ".join(f"`{path}`" for path in written), "problems": quoted("\n".join(problems))}
                prompt = fill(bench, "repair", values | places)
            if repairs < MAX_REPAIRS:
                self._pool.progress.note(f"{step.name}: repairing {problems[0].partition('. Fix: ')[0]}")
                outcome = self._pool.work(step.name, replace(task, step="repair", prompt=prompt))
        return Outcome("failed", f"after {MAX_REPAIRS} repairs, {problems[0].partition('. Fix: ')[0]}"), True

    def _finish(self, step: Step, contents: dict[str, bytes], said: str, stray: list[str]) -> None:
        bench, run = self._bench, self._bench.run
        run.tip = bench.drafts.extend(run.tip, contents, f"Step {step.name}")
        run.written += [path for path in contents if path not in run.written]
        run.done.append(step.name)
        step.finished(said)
        bench.record({})
        dropped = f"; dropped its changes to {', '.join(stray[:5])}" * bool(stray)
        self._pool.progress.note(f"{step.name}: done{dropped}")


def _lay_out(snapshot: Snapshot, draft: Path) -> None:
    draft.mkdir()
    for path in snapshot.files:
        if has_links(path) and path not in snapshot.unreadable:
            write_atomically(inside(draft, path), snapshot.read(path), durable=False)


def _collect(step: Step, before: Snapshot, draft: Path, bench: Workbench) -> tuple[dict[str, bytes], list[str], str]:
    """The pages that the agent may write and did, all else that it changed, and what it added to the log."""
    after = folder_snapshot(draft, bench.drafts.repository.object_format)
    laid_out = {path: blob for path, blob in before.files.items() if has_links(path) and path not in before.unreadable}
    changed = sorted(
        path for path in after.files.keys() | laid_out.keys() if after.files.get(path) != laid_out.get(path)
    )
    present = [path for path in changed if is_page(path) and path in after.files and path not in after.unreadable]
    written = {path: after.read(path, MAX_PARSED_BYTES + 1) for path in present if step.may_write(path)}
    old_log = decode(before.read(LOG)) if LOG in laid_out else ""
    new_log = decode(after.read(LOG, MAX_PARSED_BYTES)) if LOG in present else ""
    logged = new_log.removeprefix(old_log) if new_log.startswith(old_log) else ""
    return written, [path for path in changed if path not in written and not (path == LOG and logged)], logged
