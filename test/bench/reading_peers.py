from timers import wall_ms


def loadtxt(samples, path):
    import numpy as np

    return {"numpy.loadtxt": wall_ms(lambda: np.loadtxt(path, delimiter=","), samples)}


JOBS = {"loadtxt": [loadtxt]}
