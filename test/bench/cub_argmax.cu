// CUB's segmented argmax, for argmax_peers.py to call.
#include <cub/device/device_segmented_reduce.cuh>

extern "C" int argmaxRows(const float* matrix, const int* offsets, cub::KeyValuePair<int, float>* pairs,
                          int rows) {
  // It needs no scratch memory, but a null pointer would only ask for the size.
  size_t scratchBytes = 1;
  return cub::DeviceSegmentedReduce::ArgMax(pairs, scratchBytes, matrix, pairs, rows, offsets, offsets + 1);
}
