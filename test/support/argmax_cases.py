"""Writes hard cases for argmax as .npy files in a folder, and prints NumPy's answers as JSON."""

import json
import sys
from pathlib import Path

import numpy as np

INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]


def cases():
    random = np.random.default_rng(1)
    nan, inf = np.nan, np.inf
    for dtype in ["float32", "float64"]:
        tiny = np.finfo(dtype).smallest_subnormal
        rows = [
            [1, 3, 1, 3, 1],
            [-inf] * 5,
            [inf] * 5,
            [-5, -3, -4, -3, -9],
            [1, nan, 9, nan, -9],
            [nan] * 5,
            [nan, -inf, -inf, -nan, nan],
            [-nan, inf, 1, 2, 3],
            [-0.0, 0.0, -0.0, 0.0, 0.0],
            [0.0, -0.0, tiny, -tiny, 0.0],
        ]
        yield f"special-{dtype}", np.array(rows, dtype)
        holes = random.normal(size=(5, 3001)).astype(dtype)
        holes[1, [2999, 1500]] = nan
        holes[2] = nan
        holes[3, :-1] = nan
        yield f"holes-{dtype}", holes
    for dtype in INTEGERS:
        least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
        edges = [[least] * 3, [most] * 3, [most - 1, most, most], [least + 1, least, most]]
        yield f"limits-{dtype}", np.array(edges, dtype)
        yield f"random-{dtype}", random.integers(least, most, (12, 203), dtype, endpoint=True)
    yield "beyond-2-53", np.array([[2**53, 2**53 + 1, 2**53], [-(2**62), -(2**62) - 1, 1 - 2**62]], "int64")
    for shape in [(1, 1), (1, 70001), (1031, 1), (7, 33), (8, 163317)]:
        yield "x".join(map(str, shape)), random.normal(size=shape).astype("float32")


def answer(matrix, axis, minimum, skip):
    lines = matrix if axis == "row" else matrix.T
    indices = lines.argmin(axis=1) if minimum else lines.argmax(axis=1)
    if skip:
        # nanargmax takes NaN for -inf, so it can point at a NaN. This asks only among the others.
        for line in np.flatnonzero(np.isnan(lines).any(axis=1)):
            present = np.flatnonzero(~np.isnan(lines[line]))
            pick = np.argmin if minimum else np.argmax
            indices[line] = present[pick(lines[line, present])] if present.size else -1
    values = lines[np.arange(len(lines)), indices].tolist()
    options = {"axis": axis, "min": minimum, "nan": "skip" if skip else "propagate"}
    return {"options": options, "indices": indices.tolist(), "values": [repr(value) for value in values]}


def main():
    listed = []
    for name, matrix in cases():
        paths = [str(Path(sys.argv[1]) / f"{name}-{order}.npy") for order in "CF"]
        for path, order in zip(paths, "CF"):
            np.save(path, np.asarray(matrix, order=order))
        axes = ["row", "column"] if matrix.shape[1] < 10_000 else ["row"]
        skips = [False, True] if matrix.dtype.kind == "f" else [False]
        answers = [answer(matrix, a, m, s) for a in axes for m in (False, True) for s in skips]
        listed.append({"name": name, "paths": paths, "answers": answers})
    print(json.dumps(listed))


main()
