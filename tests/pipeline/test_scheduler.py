"""The task scheduler that runs models concurrently."""

import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctrwh.execution.scheduler import run_task_graph


@given(st.lists(st.sets(st.integers(0, 11)), max_size=12), st.integers(1, 4))
def test_each_task_runs_once_after_its_predecessors(edges, thread_count):
    predecessors = {task: [each for each in candidates if each < task] for task, candidates in enumerate(edges)}
    finished = []

    def run_task(task):
        assert set(predecessors[task]) <= set(finished)
        finished.append(task)

    run_task_graph(predecessors, run_task, float, thread_count, cancel=pytest.fail)
    assert sorted(finished) == list(predecessors)


def test_a_failure_cancels_running_tasks_and_starts_no_other():
    cancelled, started = threading.Event(), []

    def run_task(task):
        started.append(task)
        if task == "failing":
            raise ZeroDivisionError
        cancelled.wait(60)

    with pytest.raises(ZeroDivisionError):
        run_task_graph({"slow": [], "failing": [], "later": ["slow"]}, run_task, len, 2, cancelled.set)
    assert cancelled.is_set()
    assert sorted(started) == ["failing", "slow"]
