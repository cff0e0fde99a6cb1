// The algebraic fits of Taubin (1991), and of Al-Sharadqah and Chernov (2009), who call theirs Hyper.
#pragma once

#include "operations/circle/sums.h"

namespace warpbench::circle {

// A group's moments about its mean, scaled so that the mean of z = x² + y² is 1.
struct Moments {
  HOST_DEVICE Moments(const Sums<MomentTerms::count>& sums, Point origin) {
    using M = MomentTerms;
    const double share = 1 / sums.total[M::n];
    const auto mean = [&](int index) { return sums.total[index] * share; };
    const double x = mean(M::x), y = mean(M::y), shift = x * x + y * y;
    const double cxx = mean(M::xx) - x * x, cxy = mean(M::xy) - x * y, cyy = mean(M::yy) - y * y,
                 cz = cxx + cyy;
    const double leanX = x * cxx + y * cxy, leanY = x * cxy + y * cyy;
    const double cxz = mean(M::xz) - 2 * leanX - x * (cz + shift),
                 cyz = mean(M::yz) - 2 * leanY - y * (cz + shift);
    const double czz = mean(M::zz) - 4 * (x * (cxz + leanX) + y * (cyz + leanY)) - shift * (2 * cz + shift);

    const double scale = 1 / sqrt(cz), scale2 = scale * scale;
    frame = {origin, {x * scale, y * scale}, scale};
    xx = cxx * scale2;
    xy = cxy * scale2;
    yy = cyy * scale2;
    xz = cxz * scale2 * scale;
    yz = cyz * scale2 * scale;
    zz = czz * scale2 * scale2;
  }

  // Also true of identical points, whose moments are NaN.
  HOST_DEVICE bool collinear(double precision) const {
    const double magnitude = fmax(fabs(frame.origin.x), fabs(frame.origin.y)) * frame.scale + 1;
    const double least = fmax(thinnest, 0.5 * precision * magnitude);
    return !(xx * yy - xy * xy > least * least) || !isFinite(zz);
  }

  Frame frame;
  double xx, xy, yy, xz, yz, zz;
};

struct AlgebraicFit {
  Shape shape;
  // Roughly the mean squared residual.
  double misfit;
};

// Both minimise the mean of (a z + b x + c y + d)² under a quadratic constraint. With d eliminated, each is
// the null vector of a 3 × 3 matrix at the least root of its determinant, which Newton's method finds from 0.
HOST_DEVICE AlgebraicFit fitAlgebraically(const Moments& m, bool hyper) {
  const double bias = hyper ? 1 : 0;
  double root = 0;
  Symmetric3 adjugate;
  for (int round = 0; round < 64; ++round) {
    const Symmetric3 matrix{
        0.25 * (m.zz - 1) - root * (1 + bias * root), 0.5 * m.xz, m.xx - root, 0.5 * m.yz, m.xy, m.yy - root};
    adjugate = matrix.adjugate();
    const double determinant = matrix.aa * adjugate.aa + matrix.ab * adjugate.ab + matrix.ac * adjugate.ac;
    const double fall = adjugate.aa * (1 + 2 * bias * root) + adjugate.bb + adjugate.cc;
    if (!(determinant > 1e-15 * fall && fall > 0)) break;
    root += determinant / fall;
  }
  // Every column of the adjugate is the null vector. The one through its largest diagonal is the most exact.
  Vector3 null{adjugate.aa, adjugate.ab, adjugate.ac};
  if (adjugate.bb > adjugate.aa) null = {adjugate.ab, adjugate.bb, adjugate.bc};
  if (adjugate.cc > fmax(adjugate.aa, adjugate.bb)) null = {adjugate.ac, adjugate.bc, adjugate.cc};
  // Symmetric points can make the root double, and then the circle about their mean is as good as any.
  if (!(adjugate.aa + adjugate.bb + adjugate.cc > 0)) null = {1, 0, 0};
  const double a = 0.5 * null.a;
  return {Shape::ofEquation(a, null.b, null.c, a * (2 * bias * root - 1)), root};
}

}  // namespace warpbench::circle
