import statistics
import time


def loadtxt(_, path, samples):
    import numpy as np

    times = []
    for _ in range(samples):
        start = time.perf_counter()
        np.loadtxt(path, delimiter=",")
        times.append(1000 * (time.perf_counter() - start))
    return {"numpy.loadtxt": statistics.median(times)}


JOBS = {"loadtxt": [loadtxt]}
