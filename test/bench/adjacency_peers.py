"""Adjacency as a skilled user of each library would write it, on a .npy file of points or lines."""

import time

from timers import gpu_ms

# Rows at a time, which keeps the float64 temporaries within a few GB.
BAND = 8192


def torch_lines(samples, path, threshold):
    """Compares squares, and has no case for parallel lines, in the peer's favour."""
    import numpy
    import torch

    columns = [column.contiguous() for column in torch.from_numpy(numpy.load(path)).cuda().T]

    @torch.compile(dynamic=False)
    def adjacent(rows, columns):
        wx, wy, wz = (a[:, None] - b for a, b in zip(rows[:3], columns[:3]))
        (ax, ay, az), (bx, by, bz) = (a[:, None] for a in rows[3:]), columns[3:]
        nx, ny, nz = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
        return (wx * nx + wy * ny + wz * nz) ** 2 < threshold**2 * (nx * nx + ny * ny + nz * nz)

    bands = list(zip(*(column.split(BAND) for column in columns)))
    return {"torch.compile": gpu_ms(lambda: [adjacent(band, columns) for band in bands], samples)}


def torch_points(samples, path, threshold):
    import numpy
    import torch

    points = torch.from_numpy(numpy.load(path)).cuda()
    return {"torch.cdist": gpu_ms(lambda: [torch.cdist(band, points) < threshold for band in points.split(BAND)], samples)}


def scipy_tree(_samples, path, threshold, edges):
    """It takes seconds, so it is timed once. The sliding-midpoint tree is the quicker to build."""
    import numpy
    from scipy.spatial import cKDTree

    points = numpy.load(path)
    began = time.perf_counter()
    pairs = cKDTree(points, balanced_tree=False).query_pairs(threshold, output_type="ndarray")
    took = time.perf_counter() - began
    assert len(pairs) == edges
    return {"cKDTree.query_pairs": took * 1000}


JOBS = {"adjacency_lines": [torch_lines], "adjacency_points": [torch_points], "adjacency_tree": [scipy_tree]}
