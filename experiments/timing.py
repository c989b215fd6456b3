"""The one clock of the benchmarks."""

import time
from collections.abc import Callable


def timed[T](work: Callable[[], T], budget: float = 0.5, repeats: int = 1, shared: bool = False) -> tuple[float, T]:
    """The least wall time of `repeats` calls, or as many as fit in `budget` seconds, and the last call's result.

    If the cores are `shared`, CPU time counts where it is less, as it is when a lone thread had to wait for one.
    """
    times: list[float] = []
    while len(times) < repeats or sum(times) < budget:
        wall, cpu = time.perf_counter(), time.process_time()
        result = work()
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        times.append(min(wall, cpu) if shared else wall)
    return min(times), result
