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
      for (int threshold = 0; threshold < thresholds; threshold++) {
        int counter = (feature * thresholds + threshold) * buckets + bucket;
        if (value < (threshold + 1) / 32.0) atomicAdd(&inBlock[counter], 1);
      }
    }
  }
  __syncthreads();
  for (int counter = threadIdx.x; counter < counters; counter += blockDim.x)
    atomicAdd(&left[counter], inBlock[counter]);
}
