// Finds the least residual sum of squares for each size of subset of the predictors. The last column is the
// target. One thread fits each subset, which is the set of bits in its number.
const int predictors = 10;

__global__ void fitSubsets(const double* data, int rows, double* rss) {
  int subset = blockIdx.x * blockDim.x + threadIdx.x;
  if (subset >= 1 << predictors) return;
  // The cross-products of the intercept, the chosen predictors and the target.
  double products[predictors + 2][predictors + 2] = {};
  double values[predictors + 2] = {1};
  int size = 0;
  for (int row = 0; row < rows; row++) {
    size = 1;
    for (int column = 0; column <= predictors; column++)
      if (column == predictors || subset >> column & 1)
        values[size++] = data[row * (predictors + 1) + column];
    for (int i = 0; i < size; i++)
      for (int j = 0; j <= i; j++) products[i][j] += values[i] * values[j];
  }
  // Eliminating all else leaves the residual sum of squares in the target's corner.
  for (int pivot = 0; pivot < size - 1; pivot++)
    for (int i = pivot + 1; i < size; i++)
      for (int j = pivot + 1; j <= i; j++)
        products[i][j] -= products[i][pivot] * products[j][pivot] / products[pivot][pivot];
  rss[subset] = products[size - 1][size - 1];
}

// One warp for each size of subset, from 1.
__global__ void leastOfEachSize(const double* rss, double* least) {
  double found = rss[0];
  for (int subset = threadIdx.x; subset < 1 << predictors; subset += 32) {
    double own = rss[subset];
    found = fmin(found, __popc(subset) == (int)blockIdx.x + 1 ? own : found);
  }
  for (int apart = 16; apart > 0; apart /= 2) found = fmin(found, __shfl_xor_sync(0xffffffff, found, apart));
  if (threadIdx.x == 0) least[blockIdx.x] = found;
}
