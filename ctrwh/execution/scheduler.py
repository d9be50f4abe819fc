"""Running the tasks of a dependency graph on several threads."""

from collections.abc import Callable, Collection, Hashable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter


def run_task_graph[Task: Hashable](
    predecessors: Mapping[Task, Collection[Task]],
    run_task: Callable[[Task], None],
    get_cost: Callable[[Task], float],
    thread_count: int,
    cancel: Callable[[], None],
) -> None:
    """Run each task after its predecessors. With several threads, those on the costliest path to the end start first.

    `predecessors` lists the tasks in topological order. After a failure or Ctrl-C, `cancel` stops the running tasks.
    """
    path_costs = dict.fromkeys(predecessors, 0.0)
    for task in reversed(list(predecessors)):
        path_costs[task] += get_cost(task)
        for predecessor in predecessors[task]:
            path_costs[predecessor] = max(path_costs[predecessor], path_costs[task])
    if thread_count == 1:
        path_costs = {task: -index for index, task in enumerate(predecessors)}
    sorter = TopologicalSorter(predecessors)
    sorter.prepare()
    ready: list[Task] = []
    running: dict[Future[None], Task] = {}
    with ThreadPoolExecutor(thread_count) as pool:
        try:
            while sorter.is_active():
                ready = sorted([*ready, *sorter.get_ready()], key=path_costs.__getitem__)
                while ready and len(running) < thread_count:
                    task = ready.pop()
                    running[pool.submit(run_task, task)] = task
                # Windows delivers Ctrl-C only between waits.
                for future in wait(running, timeout=0.2, return_when=FIRST_COMPLETED).done:
                    future.result()
                    sorter.done(running.pop(future))
        except BaseException:
            while wait(running, timeout=0.01).not_done:
                cancel()
            raise
