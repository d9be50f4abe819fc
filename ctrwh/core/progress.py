"""Notices and progress, on standard error."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ctrwh.core.text import sanitize_text

LOG_INTERVAL_SECONDS = 5
type ProgressCallback = Callable[[str], None]
_progress_lock = threading.Lock()


def print_notice(text: str) -> None:
    print(sanitize_text(text), file=sys.stderr, flush=True)


@contextmanager
def show_progress(activity: str) -> Iterator[ProgressCallback]:
    """Show that `activity` is under way, and yield a callback that replaces its text.

    A terminal gets a spinner. A log gets a line every few seconds, so quick work leaves none. Nested calls are silent.
    """
    if not _progress_lock.acquire(blocking=False):
        yield lambda _: None
        return
    try:
        with (_show_spinner if sys.stderr.isatty() else _log_periodically)(activity) as callback:
            yield callback
    finally:
        _progress_lock.release()


@contextmanager
def _show_spinner(activity: str) -> Iterator[ProgressCallback]:
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(sanitize_text(activity))
        yield lambda text: bar.update(task, description=sanitize_text(text))


@contextmanager
def _log_periodically(activity: str) -> Iterator[ProgressCallback]:
    finished, activities = threading.Event(), [activity]

    def log_changes() -> None:
        logged_activity = None
        while not finished.wait(LOG_INTERVAL_SECONDS):
            if logged_activity != activities[-1]:
                logged_activity = activities[-1]
                print_notice(f"{logged_activity} ...")

    threading.Thread(target=log_changes, daemon=True).start()
    try:
        yield activities.append
    finally:
        finished.set()
