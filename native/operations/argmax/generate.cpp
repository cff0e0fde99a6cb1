#include <limits>

#include "operations/argmax/argmax.h"
#include "runtime/parallel.h"
#include "runtime/random.h"

namespace warpbench::argmax {
namespace {

// Uniform over [-1, 1] for floats, and over the lower three quarters of an integer type's range.
template <class T>
T background(const Random& random, uint64_t counter) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(2 * random.uniform(counter) - 1);
  } else {
    constexpr uint64_t span = std::numeric_limits<std::make_unsigned_t<T>>::max() / 4 * 3;
    return static_cast<T>(std::numeric_limits<T>::min() + random.bits(counter) % span);
  }
}

// Above every background value.
template <class T>
T peak(const Random& random, uint64_t counter) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(2 + random.uniform(counter));
  } else {
    return static_cast<T>(std::numeric_limits<T>::max() - random.bits(counter) % 32);
  }
}

}  // namespace

// Noise with one maximum planted in each row. A seed gives the same values in either order.
Bundle generate(const Bundle& request, Job& job) {
  const Layout layout{request.count("rows"), request.count("columns"), dtypeNamed(request.text("dtype")),
                      request.text("order") == "row" ? Order::row : Order::column};
  const MatrixPtr matrix = Matrix::allocate(layout);
  const MatrixPtr indices = Matrix::allocate({layout.rows, 1, Dtype::int64});
  const MatrixPtr values = Matrix::allocate({layout.rows, 1, layout.dtype});
  const uint64_t seed = request.count("seed");
  const Random noise(seed, 0), places(seed, 1), peaks(seed, 2);

  withType(layout.dtype, [&]<class T>(T) {
    T* data = matrix->data<T>();
    parallelRanges(job, hardwareThreads(), layout.elements(), 1 << 20, [&](uint64_t begin, uint64_t end) {
      for (uint64_t at = begin; at < end; ++at) {
        const uint64_t inRowOrder =
            layout.order == Order::row ? at : at % layout.rows * layout.columns + at / layout.rows;
        data[at] = background<T>(noise, inRowOrder);
      }
    });
    for (uint64_t row = 0; row < layout.rows; ++row) {
      const uint64_t column = places.bits(row) % layout.columns;
      indices->data<int64_t>()[row] = static_cast<int64_t>(column);
      values->data<T>()[row] = data[row * layout.rowStride() + column * layout.columnStride()] =
          peak<T>(peaks, row);
    }
  });
  return {{{"matrix", matrix}, {"index", indices}, {"value", values}}, {}};
}

}  // namespace warpbench::argmax
