// Fits a circle to each group of points, which lie together as pairs of x and y. A fit is the centre and the
// radius.

// Every lane gets the same sum, so the whole warp stops at the same step.
__device__ void sumOverWarp(double& value) {
  for (int apart = 16; apart > 0; apart /= 2) value += __shfl_xor_sync(0xffffffff, value, apart);
}

// Takes one Gauss-Newton step, and says whether the centre moved. With no radius yet, it starts from the mean
// of 16 of the points.
__device__ bool improve(const double2* points, int count, double& cx, double& cy, double& r) {
  if (r == 0)
    for (int point = 0; point < 16; point++) {
      cx += points[point * count / 16].x / 16;
      cy += points[point * count / 16].y / 16;
    }
  // (u, v) is the direction from the centre to a point, and d the distance. The best radius is the mean of d.
  double u = 0, v = 0, d = 0, uu = 0, uv = 0, vv = 0, ud = 0, vd = 0;
  for (int point = threadIdx.x % 32; point < count; point += 32) {
    double2 at = points[point];
    double x = at.x - cx, y = at.y - cy;
    double distance = sqrt(x * x + y * y), across = x / distance, up = y / distance;
    u += across, v += up, d += distance;
    uu += across * across, uv += across * up, vv += up * up;
    ud += x, vd += y;
  }
  sumOverWarp(u), sumOverWarp(v), sumOverWarp(d), sumOverWarp(ud), sumOverWarp(vd);
  sumOverWarp(uu), sumOverWarp(uv), sumOverWarp(vv);
  r = d / count;
  uu -= u * u / count, uv -= u * v / count, vv -= v * v / count;
  ud -= u * r, vd -= v * r;
  double dx = (vv * ud - uv * vd) / (uu * vv - uv * uv), dy = (uu * vd - uv * ud) / (uu * vv - uv * uv);
  cx += dx, cy += dy;
  return fabs(dx) + fabs(dy) > 1e-9 * r;
}

__global__ void fitCircles(const double2* points, int circles, int pointsEach, double* fits, int* hasMoved) {
  int circle = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (circle >= circles) return;
  double cx = fits[3 * circle], cy = fits[3 * circle + 1], r = fits[3 * circle + 2];
  if (improve(points + circle * pointsEach, pointsEach, cx, cy, r)) *hasMoved = 1;
  if (threadIdx.x % 32 == 0) fits[3 * circle] = cx, fits[3 * circle + 1] = cy, fits[3 * circle + 2] = r;
}

void fitAll(dim3 blocks, dim3 threads, const double2* points, int circles, int pointsEach, double* fits,
            int* hasMoved) {
  for (int step = 0, goOn = 1; goOn && step < 50; step++) {
    cudaMemsetAsync(hasMoved, 0, sizeof(int));
    fitCircles<<<blocks, threads>>>(points, circles, pointsEach, fits, hasMoved);
    cudaMemcpy(&goOn, hasMoved, sizeof(int), cudaMemcpyDeviceToHost);
  }
}
