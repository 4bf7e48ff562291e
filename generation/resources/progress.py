"""Progress bars on standard error, one a resource; plain lines where that is not a terminal."""

from threading import Event

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


class Cancelled(Exception):
    """The set-up was interrupted, and this job should stop too."""


def display() -> Progress:
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    return Progress(
        TextColumn("{task.description}"),
        TextColumn("{task.fields[stage]}"),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=console,
        disable=not console.is_terminal,
        redirect_stdout=False,
    )


class Bar:
    """One resource's progress. Reporting to it is also where a job learns that it must stop."""

    def __init__(self, progress: Progress, name: str, stop: Event) -> None:
        self._progress, self._name, self._stop = progress, name, stop
        self._task = progress.add_task(name, total=None, start=False, stage="waiting")

    def begin(self, stage: str, total: int | None = None) -> None:
        self._check()
        # Rich cannot take a total back, so a stage of unknown length needs a new task.
        self._progress.remove_task(self._task)
        self._task = self._progress.add_task(self._name, total=total, stage=stage)
        if self._progress.disable:
            self._progress.console.print(f"{self._name}: {stage}")

    def advance(self, amount: float = 1) -> None:
        self._check()
        self._progress.advance(self._task, amount)

    def finish(self) -> None:
        self.begin("ready", total=1)
        self.advance()

    def _check(self) -> None:
        if self._stop.is_set():
            raise Cancelled
