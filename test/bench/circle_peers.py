"""Circle fits as a skilled user of each library would write them, on a .npy file of points."""

import time

from timers import gpu_ms


def torch_compiled(samples, path):
    """Five Gauss-Newton steps. The start value is left out of the time, in the peer's favour."""
    import numpy
    import torch

    points = torch.from_numpy(numpy.load(path)).cuda()
    points = points.reshape(-1, *points.shape[-2:])
    x, y = points[..., 0].contiguous(), points[..., 1].contiguous()
    cx, cy = x.mean(1), y.mean(1)
    start = (cx, cy, torch.hypot(x - cx[:, None], y - cy[:, None]).mean(1))

    @torch.compile(dynamic=False)
    def step(x, y, cx, cy, r):
        dx, dy = x - cx[:, None], y - cy[:, None]
        distance = torch.sqrt(dx * dx + dy * dy)
        u, v, e = dx / distance, dy / distance, distance - r[:, None]
        mu, mv, me = u.mean(1), v.mean(1), e.mean(1)
        # With the radius eliminated, two equations remain.
        uu, uv, vv = (u * u).mean(1) - mu * mu, (u * v).mean(1) - mu * mv, (v * v).mean(1) - mv * mv
        ue, ve = (u * e).mean(1) - mu * me, (v * e).mean(1) - mv * me
        determinant = uu * vv - uv * uv
        sx, sy = (vv * ue - uv * ve) / determinant, (uu * ve - uv * ue) / determinant
        return cx + sx, cy + sy, r + me - mu * sx - mv * sy

    def fit():
        circle = start
        for _ in range(5):
            circle = step(x, y, *circle)
        return circle

    # The generator's radii lie between 5 and 10.
    assert ((fit()[2] - 7.5).abs() < 2.7).all()
    return {"torch.compile, 5 steps": gpu_ms(fit, samples)}


def scipy_loop(_samples, path):
    """MINPACK with an exact Jacobian. One loop over all circles takes seconds, so it is timed once."""
    import numpy
    from scipy.optimize import least_squares

    def residuals(circle, x, y):
        return numpy.hypot(x - circle[0], y - circle[1]) - circle[2]

    def jacobian(circle, x, y):
        distance = numpy.hypot(x - circle[0], y - circle[1])
        return numpy.column_stack([(circle[0] - x) / distance, (circle[1] - y) / distance, -numpy.ones_like(x)])

    clouds = numpy.load(path)
    began = time.perf_counter()
    for x, y in clouds.transpose(0, 2, 1):
        cx, cy = x.mean(), y.mean()
        start = [cx, cy, numpy.hypot(x - cx, y - cy).mean()]
        least_squares(residuals, start, jacobian, method="lm", xtol=1e-10, args=(x, y))
    return {"SciPy loop": (time.perf_counter() - began) * 1000}


JOBS = {"circle_gpu": [torch_compiled], "circle_cpu": [scipy_loop]}
