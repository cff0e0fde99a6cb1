// What a pass over the points adds up. Each kind of `Terms` adds one point to any accumulator that has
// `add`, `lower` and `raise`, so the CPU's vector lanes and the GPU's threads share this arithmetic.
#pragma once

#include "operations/circle/shape.h"

namespace warpbench::circle {

// Some totals, with a least and a greatest value.
template <int count>
struct Sums {
  double total[count] = {};
  double low = INFINITY, high = -INFINITY;

  HOST_DEVICE void add(int index, double value) { total[index] += value; }
  HOST_DEVICE void lower(double value) { low = value < low ? value : low; }
  HOST_DEVICE void raise(double value) { high = value > high ? value : high; }

  template <int fewer>
  HOST_DEVICE void merge(const Sums<fewer>& other) {
    for (int index = 0; index < fewer; ++index) total[index] += other.total[index];
    lower(other.low);
    raise(other.high);
  }
};

// Moments up to the fourth about a point of the data, with z = x² + y².
struct MomentTerms {
  enum { n, x, y, xx, xy, yy, xz, yz, zz, count };
  Point origin;

  template <class Accumulator>
  HOST_DEVICE void operator()(Accumulator&& sums, Point point) const {
    const double dx = point.x - origin.x, dy = point.y - origin.y, z = dx * dx + dy * dy;
    sums.add(n, 1);
    sums.add(x, dx);
    sums.add(y, dy);
    sums.add(xx, dx * dx);
    sums.add(xy, dx * dy);
    sums.add(yy, dy * dy);
    sums.add(xz, dx * z);
    sums.add(yz, dy * z);
    sums.add(zz, z * z);
  }
};

// Places in the sums of a step. `normal` is JᵀWJ, and `extra` is what the exact Hessian has beyond it, both
// in the order of Symmetric3. Squared loss needs only the first `plainCount`.
namespace term {
enum {
  n,
  squares,
  gradient,
  normal = gradient + 3,
  extra = normal + 6,
  plainCount = extra + 3,
  cost = extra + 6,
  influences,
  bends,
  robustCount
};
}

template <bool robust>
using StepSums = Sums<robust ? term::robustCount : term::plainCount>;

template <bool robust, bool flat>
struct StepTerms {
  static constexpr int count = robust ? term::robustCount : term::plainCount;

  HOST_DEVICE StepTerms(const Frame& frame, const Shape& shape, Loss loss, double cutoff)
      : origin(frame.origin),
        anchor{frame.shift.x + shape.x, frame.shift.y + shape.y},
        scale(frame.scale),
        shape(shape),
        tukeyShare(loss == Loss::tukey),
        cutoff(cutoff),
        inverseCutoff(robust ? 1 / cutoff : 0) {}

  template <class Accumulator>
  HOST_DEVICE void operator()(Accumulator&& sums, Point point) const {
    const Point offset{(point.x - origin.x) * scale - anchor.x, (point.y - origin.y) * scale - anchor.y};
    const Deviation deviation = shape.template deviation<flat>(offset);
    const double residual = deviation.residual;
    const Vector3& slope = deviation.slope;
    sums.add(term::n, 1);
    sums.add(term::squares, residual * residual);
    sums.lower(residual);
    sums.raise(residual);

    // The loss's first derivative is `weight` times the residual, and its second is `bend`.
    double weight = 1;
    if constexpr (robust) {
      const double ratio = fabs(residual) * inverseCutoff, inside = ratio < 1 ? ratio : 1;
      const double taper = 1 - inside * inside;
      // Both losses are worked out and one is kept, since a branch would stop the CPU's loop vectorising.
      const auto either = [&](double huber, double tukey) {
        return huber * (1 - tukeyShare) + tukey * tukeyShare;
      };
      weight = either(1 / (ratio > 1 ? ratio : 1), taper * taper);
      const double bend = either(ratio < 1 ? 1 : 0, taper * (5 * taper - 4));
      const double loss =
          either(inside * (2 * ratio - inside), inside * inside * (1 + taper + taper * taper) / 3);
      sums.add(term::cost, cutoff * cutoff * loss);
      sums.add(term::influences, weight * weight * residual * residual);
      sums.add(term::bends, bend);
      addOuter(sums, term::extra, bend - weight, slope);
    }
    const double influence = weight * residual;
    sums.add(term::gradient, influence * slope.a);
    sums.add(term::gradient + 1, influence * slope.b);
    sums.add(term::gradient + 2, influence * slope.c);
    addOuter(sums, term::normal, weight, slope);
    sums.add(term::extra, influence * deviation.bendAA);
    sums.add(term::extra + 1, influence * deviation.bendAB);
    sums.add(term::extra + 2, influence * deviation.bendBB);
  }

  template <class Accumulator>
  HOST_DEVICE static void addOuter(Accumulator& sums, int first, double weight, const Vector3& v) {
    sums.add(first, weight * v.a * v.a);
    sums.add(first + 1, weight * v.a * v.b);
    sums.add(first + 2, weight * v.b * v.b);
    sums.add(first + 3, weight * v.a * v.c);
    sums.add(first + 4, weight * v.b * v.c);
    sums.add(first + 5, weight * v.c * v.c);
  }

  Point origin, anchor;
  double scale;
  Shape shape;
  double tukeyShare, cutoff, inverseCutoff;
};

}  // namespace warpbench::circle
