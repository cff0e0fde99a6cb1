// Checks fits against the plain reference. It compares curves where the points are, not parameters: on a
// short arc, circles whose centres are far apart are the same curve to the last digit.
#include <limits>

#include "operations/circle/reference.h"
#include "runtime/verification.h"

namespace warpbench::circle {
namespace {

using namespace plain;

// In units of the points' spread.
constexpr Real agreement = 1e-8L;

bool hasCircle(const Fitted& fitted) { return fitted.status <= static_cast<int>(Status::maxIterations); }

// False for NaN.
bool within(Real difference, Real allowed) { return std::abs(difference) <= allowed; }

std::string checkAbsence(const Points& points, const Cloud& cloud, const Options& options,
                         const Fitted& found, const Job& job) {
  const bool tooFew = found.status == static_cast<int>(Status::tooFewPoints);
  if (tooFew != (cloud.count < 3)) return "has the wrong status for its number of points";
  // At the edge of the test for collinear points either answer stands.
  if (tooFew || cloud.thickness(options.precision) < 4) return {};
  const Fitted expected = fit(points, options, nullptr, job);
  const bool bends =
      expected.status == static_cast<int>(Status::converged) && expected.circle.radius < 1e6 * cloud.spread;
  return bends ? "is called collinear, but the reference fits a circle" : "";
}

std::string check(const Points& points, const Options& options, const Fitted& found, const Job& job) {
  const Cloud cloud(points, job);
  if (found.points != cloud.count) return "has the wrong number of points";
  if (!hasCircle(found)) return checkAbsence(points, cloud, options, found, job);
  if (cloud.count < 3 || cloud.thickness(options.precision) < 0.25)
    return "has a circle, but its points are collinear";

  const Triple circle = cloud.toUnit(found.circle);
  const Real magnitude = std::abs(found.circle.x) + std::abs(found.circle.y) + found.circle.radius;
  const Real allowed = agreement + 4 * std::numeric_limits<double>::epsilon() * magnitude / cloud.spread;
  const Evaluation here =
      evaluate(cloud, circle, options.loss, options.robust() ? found.lossScale / cloud.spread : 1);
  const Real rms = std::sqrt(here.squares / cloud.count);
  if (!within(found.rms / cloud.spread - rms, allowed)) return "has an rms that is not its circle's";
  if (!within(found.roundness / cloud.spread - (here.high - here.low), 2 * allowed))
    return "has a roundness that is not its circle's";

  if (options.method != Method::geometric) {
    const Triple expected = fitAlgebraically(cloud, options.method == Method::hyper);
    bool same = true;
    cloud.forEach([&](Real x, Real y) {
      const auto residual = [&](const Triple& of) { return std::hypot(x - of[0], y - of[1]) - of[2]; };
      same = same && within(std::abs(residual(circle)) - std::abs(residual(expected)), allowed);
    });
    return same ? "" : "is not the reference's algebraic circle";
  }
  if (found.status != static_cast<int>(Status::converged)) return {};
  const Real slack = allowed + options.tolerance * circle[2];
  if (!within(here.shift, slack)) return "is not at a minimum: the reference would move it";
  // A robust loss has many minima, and a second fit of a long group would take too long.
  if (options.robust() || options.initial.radius > 0 || points.count > sampleSize) return {};
  const Fitted expected = fit(points, options, nullptr, job);
  return hasCircle(expected) && rms > expected.rms / cloud.spread + slack
             ? "fits worse than the reference's circle"
             : "";
}

}  // namespace

Bundle verify(const Bundle& request, Job& job) {
  const Problem problem(request);
  const Fitted* fits = request.matrix("fits")->data<Fitted>();
  const uint64_t grain = 1 + 10000 / (1 + problem.pointCount() / problem.groups.count);
  return verifyItems(job, problem.groups.count, grain, request.number("seconds"), [&](uint64_t group) {
    const std::string fault = check(problem.groups[group], problem.options, fits[group], job);
    return fault.empty() ? fault : "the circle in row " + std::to_string(group) + " " + fault;
  });
}

}  // namespace warpbench::circle
