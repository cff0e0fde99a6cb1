"""Writes hard clouds as .npy files in a folder, and prints independent fits of them as JSON."""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.linalg import eig
from scipy.optimize import least_squares

random = np.random.default_rng(2)


def arc(count, degrees, noise, radius=1.0, centre=(0.0, 0.0)):
    angles = np.radians(30 + degrees * random.random(count))
    reach = radius * (1 + noise * random.normal(size=count))
    return np.column_stack([reach * np.cos(angles), reach * np.sin(angles)]) + centre


def residuals(circle, points):
    return np.hypot(*(points - circle[:2]).T) - circle[2]


def jacobian(circle, points):
    offsets = circle[:2] - points
    return np.column_stack([offsets / np.hypot(*offsets.T)[:, None], -np.ones(len(points))])


def algebraic(points, hyper):
    """The generalised eigenproblem of Al-Sharadqah and Chernov, for points about their mean."""
    design = np.column_stack([(points**2).sum(axis=1), points, np.ones(len(points))])
    constraint = np.diag([(8 if hyper else 4) * design[:, 0].mean(), 1, 1, 0])
    constraint[0, 3] = constraint[3, 0] = 2 if hyper else 0
    values, vectors = eig(design.T @ design / len(points), constraint)
    values = np.where(np.isfinite(values) & (values.real > -1e-12), values.real, np.inf)
    a, b, c, d = vectors[:, values.argmin()].real
    return np.array([-b / (2 * a), -c / (2 * a), np.sqrt(b * b + c * c - 4 * a * d) / (2 * abs(a))])


def geometric(points):
    """The best of many starts."""
    starts = [algebraic(points, False), *(np.append(random.normal(size=2) * 3, 3) for _ in range(12))]
    exact = {"xtol": 1e-15, "ftol": 1e-15, "gtol": 1e-15}
    fits = [least_squares(residuals, start, jacobian, args=(points,), method="lm", **exact) for start in starts]
    circle = min(fits, key=lambda fit: fit.cost).x
    # least_squares stops on the cost, which resolves only half of the digits.
    for _ in range(200):
        circle -= np.linalg.lstsq(jacobian(circle, points), residuals(circle, points), rcond=None)[0]
    return circle


def describe(points):
    mean = points.mean(axis=0)
    spread = np.sqrt(((points - mean) ** 2).sum(axis=1).mean())
    unit = (points - mean) / spread
    fits = {"geometric": geometric(unit), "taubin": algebraic(unit, False), "hyper": algebraic(unit, True)}
    misses = residuals(fits["geometric"], unit)
    errors = np.sqrt((np.linalg.pinv(jacobian(fits["geometric"], unit)) ** 2).sum(axis=1))
    return {
        **{method: (circle * spread + [*mean, 0]).tolist() for method, circle in fits.items()},
        "rms": np.sqrt((misses**2).mean()) * spread,
        "roundness": np.ptp(misses) * spread,
        "errors": (errors * np.sqrt((misses**2).sum() / (len(points) - 3)) * spread).tolist(),
    }


CASES = {
    "full": arc(200, 360, 0.01, 7, (3, -4)),
    "far from the origin": arc(60, 360, 0.01, 0.4, (5_120_695.3, 4_100_000.7)),
    "tiny": arc(60, 300, 0.01, 1.3e-7, (2e-7, 1e-6)),
    "huge": arc(60, 300, 0.01, 4e12, (1e13, 0)),
    "noisy arc of 45 degrees": arc(40, 45, 0.02),
    "noisy arc of 20 degrees": arc(100, 20, 0.003),
    "noisy arc of 5 degrees": arc(100, 5, 0.0002),
    "arc of 1 degree": arc(300, 1, 2e-6, 500),
    "few and uneven": np.vstack([arc(4, 8, 0.02), arc(1, 200, 0.02)]),
    "very noisy": arc(30, 180, 0.2),
    "one block": arc(3000, 200, 0.05),
    "long": arc(20_000, 90, 0.02, 3, (100, 100)),
}

listed = []
for number, (name, cloud) in enumerate(CASES.items()):
    path = str(Path(sys.argv[1]) / f"cloud-{number}.npy")
    np.save(path, cloud)
    listed.append({"name": name, "path": path, **describe(cloud)})
print(json.dumps(listed))
