#include "operations/adjacency/adjacency.h"
#include "runtime/parallel.h"
#include "runtime/random.h"

namespace warpbench::adjacency {

// Row r belongs to vertex r % `vertices`, which lie in a cube of side 100, and misses it by normal noise. A
// track leaves it in a random direction, and its row has a point up to 10 along it. With no vertices, each
// row starts anywhere in the cube.
Bundle generate(const Bundle& request, Job& job) {
  const uint64_t rows = request.count("rows"), vertices = request.count("vertices"),
                 seed = request.count("seed");
  const bool areLines = request.text("kind") == "lines";
  const uint64_t dimensions = areLines ? 3 : request.count("dimensions");
  const double noise = request.number("noise");
  const MatrixPtr data = Matrix::allocate({rows, areLines ? 6 : dimensions, Dtype::float64});
  const MatrixPtr planted = Matrix::allocate({vertices, dimensions, Dtype::float64});
  const Random places(seed, 0), errors(seed, 1), headings(seed, 2), flights(seed, 3);
  for (uint64_t at = 0; at < planted->elements(); ++at)
    planted->data<double>()[at] = 100 * places.uniform(at);

  parallelRanges(
      job, hardwareThreads(), rows, divideUp(1 << 18, dimensions), [&](uint64_t begin, uint64_t end) {
        for (uint64_t row = begin; row < end; ++row) {
          double* cells = data->data<double>() + row * data->columns;
          for (uint64_t axis = 0, at = row * dimensions; axis < dimensions; ++axis, ++at) {
            cells[axis] = vertices == 0 ? 100 * places.uniform(at)
                                        : planted->data<double>()[row % vertices * dimensions + axis] +
                                              noise * errors.normal(at);
            if (areLines) cells[3 + axis] = headings.normal(at);
          }
          if (!areLines) continue;
          const double flight = 10 * flights.uniform(row) / std::hypot(cells[3], cells[4], cells[5]);
          for (int axis = 0; axis < 3; ++axis) cells[axis] += flight * cells[3 + axis];
        }
      });
  return {{{"data", data}, {"planted", planted}}, {}};
}

}  // namespace warpbench::adjacency
