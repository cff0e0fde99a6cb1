"""Subset regression as a skilled user of each library would write it, on a .npy table whose last column is y."""

import functools
import subprocess

from timers import gpu_ms


def torch_scorer(path):
    """The cross-products are formed once, outside the time."""
    import numpy
    import torch

    table = torch.from_numpy(numpy.load(path)).cuda()
    table = table - table.mean(0)
    products = table.T @ table

    def score(subsets):
        factors, _ = torch.linalg.cholesky_ex(products[subsets[:, :, None], subsets[:, None, :]])
        solved = torch.linalg.solve_triangular(factors, products[-1][subsets][:, :, None], upper=False)
        return products[-1, -1] - solved.square().sum((1, 2))

    return score


def torch_list(samples, path, list_path):
    import numpy
    import torch

    score, subsets = torch_scorer(path), torch.from_numpy(numpy.load(list_path)).cuda().long()
    assert (score(subsets) > 0).all()
    return {"torch batched Cholesky": gpu_ms(lambda: score(subsets), samples)}


def torch_exhaustive(samples, path):
    """Times 2^20 subsets of 15, and scales that to 2^36. Most subsets of 36 are larger, which favours the peer."""
    import torch

    score, subsets = torch_scorer(path), torch.rand(1 << 20, 36, device="cuda").argsort(1)[:, :15]
    return {"torch batched Cholesky, scaled from 2^20": gpu_ms(lambda: score(subsets), samples) * 2**16}


LEAPS = """
if (!requireNamespace("leaps", quietly = TRUE)) quit(status = 3)
table <- as.matrix(read.table(file("stdin")))
last <- ncol(table)
cat(system.time(leaps::regsubsets(table[, -last], table[, last], nvmax = last - 1, really.big = TRUE))[["elapsed"]])
"""


@functools.cache
def leaps_ms(text):
    done = subprocess.run(["Rscript", "-e", LEAPS], input=text, capture_output=True, text=True)
    if done.returncode == 3:
        raise ImportError("R has no leaps")
    done.check_returncode()
    return float(done.stdout) * 1000


def r_leaps(_samples, path):
    """It takes seconds, so it is timed once."""
    import numpy

    return {"R leaps": leaps_ms("\n".join(" ".join(map(repr, row)) for row in numpy.load(path).tolist()))}


JOBS = {"subsets_list": [torch_list], "subsets_exhaustive": [torch_exhaustive], "subsets_leaps": [r_leaps]}
