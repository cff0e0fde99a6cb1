"""Split counts as a skilled user of each library would write them, on a .npy table whose last column is the bucket.

The buckets are taken to be dense and nothing to be missing, and they are integers beforehand, in the peers' favour.
"""

from timers import gpu_ms, wall_ms


def torch_bincount(samples, path, thresholds):
    import numpy
    import torch

    table = torch.from_numpy(numpy.load(path)).cuda()
    values, buckets = table[:, :-1].contiguous(), table[:, -1].long()
    cuts = torch.tensor([float(cut) for cut in thresholds.split(",")], dtype=torch.float64, device="cuda")
    features, bins, count = values.shape[1], len(cuts) + 1, int(buckets.max()) + 1
    offsets = torch.arange(features, device="cuda") * bins

    def split():
        cells = torch.bucketize(values, cuts, right=True) + offsets + buckets[:, None] * (features * bins)
        return torch.bincount(cells.ravel(), minlength=count * features * bins).view(count, features, bins).cumsum(2)

    return {"torch bucketize + bincount": gpu_ms(split, samples)}


def numpy_bincount(samples, path, thresholds):
    import numpy

    table = numpy.load(path)
    cuts = numpy.array(thresholds.split(","), dtype=float)
    bins, count = len(cuts) + 1, int(table[:, -1].max()) + 1
    bases, columns = table[:, -1].astype(int) * bins, numpy.ascontiguousarray(table[:, :-1].T)

    def split():
        cells = (bases + numpy.searchsorted(cuts, column, side="right") for column in columns)
        return [numpy.bincount(each, minlength=count * bins).reshape(count, bins).cumsum(1) for each in cells]

    return {"NumPy searchsorted + bincount": wall_ms(split, samples)}


def pinned_copy(samples, size):
    """The time to upload that many bytes, at the rate of one pinned GiB."""
    import torch

    source = torch.ones(1 << 30, dtype=torch.uint8).pin_memory()
    target = torch.empty_like(source, device="cuda")
    return {"pinned copy": gpu_ms(lambda: target.copy_(source, non_blocking=True), samples) * size / len(source)}


JOBS = {"splits_gpu": [torch_bincount], "splits_cpu": [numpy_bincount], "pinned_copy": [pinned_copy]}
