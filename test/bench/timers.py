"""The benchmark's two clocks. Both give a median in milliseconds."""

import statistics
import time


def wall_ms(work, samples):
    """Work that takes a second or more is timed once, since a warm-up changes little of such a time."""
    times = []
    while len(times) <= samples and (len(times) <= 7 or sum(times) < 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
        if times[0] >= 1:
            return times[0] * 1000
    return statistics.median(times[1:]) * 1000


def gpu_ms(work, samples):
    """CUDA events around work on the default stream, with the L2 cache overwritten before each sample."""
    import torch

    # Large enough that the host has queued the work by the time it is filled.
    filler = torch.empty(512 << 20, dtype=torch.uint8, device="cuda")
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    times = []
    for _ in range(samples + 2):
        filler.fill_(90)
        start.record()
        work()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end))
    return statistics.median(times[2:])
