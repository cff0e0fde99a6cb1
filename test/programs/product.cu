// Multiplies two square matrices.
__global__ void multiply(const float* a, const float* b, int rows, float* product) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || column >= rows) return;
  float sum = 0;
  for (int k = 0; k < rows; k++) sum += a[row * rows + k] * b[k * rows + column];
  product[row * rows + column] = sum;
}
