"""Row argmax as a skilled user of each library would write it, on a .npy file's data in its own order."""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path

from timers import gpu_ms, wall_ms


@functools.lru_cache(maxsize=1)
def load(path, _version):
    import numpy

    return numpy.load(path)


def on_host(path):
    return load(path, Path(path).stat().st_mtime_ns)


def on_device(path):
    import torch

    return torch.from_numpy(on_host(path)).cuda()


def numpy_argmax(samples, path):
    matrix = on_host(path)
    return {"numpy.argmax": wall_ms(lambda: matrix.argmax(axis=1), samples)}


def torch_max(samples, path):
    matrix = on_device(path)
    return {"torch.max": gpu_ms(lambda: matrix.max(dim=1), samples)}


def raw_on_device(path, dtype, rows):
    import numpy
    import torch

    return torch.from_numpy(numpy.fromfile(path, "int16")).cuda().view(getattr(torch, dtype)).view(rows, -1)


def torch_max_of_halves(samples, path, dtype, rows):
    matrix = raw_on_device(path, dtype, rows)
    return {"torch.max": gpu_ms(lambda: matrix.max(dim=1), samples)}


def torch_topk(samples, path, dtype, rows, count):
    matrix = raw_on_device(path, dtype, rows)
    return {"torch.topk": gpu_ms(lambda: matrix.topk(count, dim=1), samples)}


def cupy_argmax(samples, path):
    import cupy

    matrix = cupy.from_dlpack(on_device(path))
    return {"CuPy": gpu_ms(lambda: matrix.argmax(axis=1), samples)}


@functools.cache
def cub_library():
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder) / "cub_argmax.so"
        source = Path(__file__).with_name("cub_argmax.cu")
        flags = ["-O3", "-arch=native", "-shared", "-Xcompiler=-fPIC"]
        subprocess.run(["nvcc", *flags, "-o", library, source], check=True)
        return ctypes.CDLL(str(library))


def cub_argmax(samples, path):
    """CUB's segments are contiguous, so it takes row order only."""
    import torch

    matrix = on_device(path)
    if not matrix.is_contiguous():
        return {}
    rows, columns = matrix.shape
    offsets = torch.arange(0, rows * columns + 1, columns, dtype=torch.int32, device="cuda")
    pairs = torch.empty((rows, 2), dtype=torch.int32, device="cuda")
    pointers = [ctypes.c_void_p(tensor.data_ptr()) for tensor in (matrix, offsets, pairs)]
    library = cub_library()
    elapsed = gpu_ms(lambda: library.argmaxRows(*pointers, rows), samples)
    assert torch.equal(pairs[:, 0].long(), matrix.argmax(dim=1))
    return {"CUB": elapsed}


def torch_upload(samples, path):
    import torch

    pageable = torch.from_numpy(on_host(path))
    pinned = pageable.pin_memory()
    target = torch.empty_like(pageable, device="cuda")
    return {
        "pinned copy": gpu_ms(lambda: target.copy_(pinned, non_blocking=True), samples),
        "PyTorch, pageable": wall_ms(lambda: pageable.cuda().max(dim=1).indices.cpu(), samples),
    }


JOBS = {
    "argmax_cpu": [numpy_argmax],
    "argmax_gpu": [torch_max, cupy_argmax, cub_argmax],
    "argmax_halves": [torch_max_of_halves],
    "top": [torch_topk],
    "upload": [torch_upload],
}
