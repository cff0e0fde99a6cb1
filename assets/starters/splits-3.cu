// Counts the rows whose feature is below 1/32, 2/32 and so on, into left[feature][threshold][bucket]. The
// data lies column by column, and its last column is the bucket.
const int features = 16, thresholds = 31, buckets = 10;

__global__ void countLeft(const double* data, int rows, int* left) {
  const int counters = features * thresholds * buckets;
  __shared__ int inBlock[counters];
  for (int counter = threadIdx.x; counter < counters; counter += blockDim.x) inBlock[counter] = 0;
  __syncthreads();
  int first = blockIdx.x * blockDim.x + threadIdx.x, stride = gridDim.x * blockDim.x;
  for (int row = first; row < rows; row += stride) {
    int bucket = data[features * rows + row];
    for (int feature = 0; feature < features; feature++) {
      double value = data[feature * rows + row];
      // It is counted only for the least threshold above it.
      int threshold = fmax(fmin(value * 32, 31.0), 0.0);
      int counter = (feature * thresholds + threshold) * buckets + bucket;
      if (threshold < thresholds) atomicAdd(&inBlock[counter], 1);
    }
  }
  __syncthreads();
  // What is below a threshold is below all greater ones.
  for (int pair = threadIdx.x; pair < features * buckets; pair += blockDim.x) {
    int* own = &inBlock[pair / buckets * thresholds * buckets + pair % buckets];
    for (int threshold = 1; threshold < thresholds; threshold++)
      own[threshold * buckets] += own[(threshold - 1) * buckets];
  }
  __syncthreads();
  for (int counter = threadIdx.x; counter < counters; counter += blockDim.x)
    atomicAdd(&left[counter], inBlock[counter]);
}
