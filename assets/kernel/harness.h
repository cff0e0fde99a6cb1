// The host program around a user's kernel. It uploads the buffers, runs the user's launch lines at each
// geometry, checks the answer and times it. main/engine/kernel/harness.ts writes its plan and reads its
// report. It includes only C's headers, since those of C++ would double the time of each build.
#pragma once
#include <cuda_runtime.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#include "values.h"

namespace warpbench_harness {

const size_t guardBytes = 4096;
const int guardByte = 0xa5;
const int mostShownValues = 5;
const int leastSamples = 3;
const int mostSamples = 100;

struct Buffer {
  size_t rows, columns;
  Array initial, host, expected;
  // Of the largest expected magnitude.
  double tolerance;
  // It has no expected values, and takes those of the first point.
  int adopts;
  char* device;
  // The contents that each launch starts from, or nothing for zeros.
  void* pristine;

  size_t count() const { return rows * columns; }
  size_t bytes() const { return count() * bytesOf[host.type]; }
  size_t blockLength(size_t first) const {
    return count() - first < blockValues ? count() - first : blockValues;
  }
};

// The launch lines come after the user's macros, which may have the names of these members.
inline void* pointerOf(const Buffer& buffer) { return buffer.device; }
inline size_t rowsOf(const Buffer& buffer) { return buffer.rows; }
inline size_t columnsOf(const Buffer& buffer) { return buffer.columns; }

typedef void (*Launch)(dim3 blocks, dim3 threads, const Buffer* buffers);

static const char* folder;
static FILE* report;

static FILE* openFile(const char* name, int number, const char* mode) {
  char path[4200];
  snprintf(path, sizeof path, "%s/%s-%d", folder, name, number);
  return fopen(path, mode);
}

static void stop(const char* kind, const char* cause) {
  fprintf(report, "%s %s\n", kind, cause);
  exit(1);
}

static void require(cudaError_t error, const char* kind = "setup") {
  if (error != cudaSuccess) stop(kind, cudaGetErrorString(error));
}

static bool load(Array& array, const char* name, int number, size_t count) {
  FILE* file = openFile(name, number, "rb");
  if (!file) return false;
  array.values = malloc(count * bytesOf[array.type]);
  if (!array.values) stop("setup", "out of host memory");
  if (fread(array.values, bytesOf[array.type], count, file) != count) stop("setup", "a buffer was cut short");
  fclose(file);
  return true;
}

static void save(const Buffer& buffer, const char* name, int number) {
  FILE* file = openFile(name, number, "wb");
  if (!file || fwrite(buffer.host.values, 1, buffer.bytes(), file) != buffer.bytes() || fclose(file) != 0)
    stop("setup", "the temporary folder is full");
}

WARPBENCH_OPTIMISED static bool surelyFits(const double* given, const double* kept, size_t count,
                                           bool isWhole) {
  for (size_t index = 0; index < count; index++)
    if (!(fabs(kept[index]) < exactLimit) || (isWhole && kept[index] != given[index])) return false;
  return true;
}

// A float may be rounded, but a whole number must stay what it is.
static void convert(const Buffer& buffer, int number) {
  const Array &from = buffer.initial, &to = buffer.host;
  if (from.type == to.type) {
    memcpy(to.values, from.values, buffer.bytes());
    return;
  }
  const bool isWhole = to.type >= int8 && to.type <= uint64;
  double given[blockValues], kept[blockValues];
  for (size_t first = 0; first < buffer.count(); first += blockValues) {
    const size_t count = buffer.blockLength(first);
    from.widen(first, count, given);
    withType(to.type, to.values, [&](auto* typed) { copy(given, count, typed + first); });
    to.widen(first, count, kept);
    if (surelyFits(given, kept, count, isWhole)) continue;
    for (size_t index = first; index < first + count; index++) {
      const long double value = from.at(index);
      withType(to.type, to.values, [&](auto* typed) { typed[index] = value; });
      if (isWhole ? to.at(index) == value : !isinf(to.at(index)) || isinf(value)) continue;
      fprintf(report, "unfit %d %.20Lg\n", number, value);
      exit(1);
    }
  }
}

// With `isTimed` it gets guard zones, and a copy on the device from which it is reset quickly.
static void prepare(Buffer& buffer, int number, bool isTimed) {
  const size_t guard = isTimed ? guardBytes : 0;
  require(cudaMallocHost(&buffer.host.values, buffer.bytes()));
  require(cudaMalloc((void**)&buffer.device, buffer.bytes() + 2 * guard));
  buffer.device += guard;
  buffer.pristine = nullptr;
  if (buffer.initial.type != none && load(buffer.initial, "input", number, buffer.count())) {
    convert(buffer, number);
    free(buffer.initial.values);
    buffer.pristine = buffer.host.values;
  }
  if (!isTimed) return;
  if (buffer.pristine) {
    require(cudaMalloc(&buffer.pristine, buffer.bytes()));
    require(cudaMemcpy(buffer.pristine, buffer.host.values, buffer.bytes(), cudaMemcpyDefault));
  }
  if (buffer.expected.type != none) load(buffer.expected, "expected", number, buffer.count());
}

static void reset(const Buffer& buffer) {
  require(buffer.pristine ? cudaMemcpyAsync(buffer.device, buffer.pristine, buffer.bytes(), cudaMemcpyDefault)
                          : cudaMemsetAsync(buffer.device, 0, buffer.bytes()));
}

static void download(const Buffer& buffer) {
  require(cudaMemcpy(buffer.host.values, buffer.device, buffer.bytes(), cudaMemcpyDefault), "fault");
}

static char* guardOf(const Buffer& buffer, bool isAfter) {
  return isAfter ? buffer.device + buffer.bytes() : buffer.device - guardBytes;
}

// Reports the index of the nearest element outside the buffer that was written.
static bool guardsAreWhole(const Buffer& buffer, int number) {
  unsigned char zone[guardBytes];
  for (int isAfter = 1; isAfter >= 0; isAfter--) {
    require(cudaMemcpy(zone, guardOf(buffer, isAfter), guardBytes, cudaMemcpyDefault), "fault");
    for (size_t distance = 0; distance < guardBytes; distance++) {
      if (zone[isAfter ? distance : guardBytes - 1 - distance] == guardByte) continue;
      const long long elements = distance / bytesOf[buffer.host.type];
      fprintf(report, "outside %d %lld\n", number,
              isAfter ? (long long)buffer.count() + elements : -1 - elements);
      return false;
    }
  }
  return true;
}

// The quick way, for arrays in the same order. Where it says no, each value is looked at exactly.
WARPBENCH_OPTIMISED static bool isSurelyAsExpected(const Buffer& buffer) {
  double found[blockValues], wanted[blockValues], largest = 0, widestGap = 0;
  for (size_t first = 0; first < buffer.count(); first += blockValues) {
    const size_t count = buffer.blockLength(first);
    buffer.host.widen(first, count, found);
    buffer.expected.widen(first, count, wanted);
    for (size_t index = 0; index < count; index++) {
      const double gap = fabs(found[index] - wanted[index]), magnitude = fabs(wanted[index]);
      if (gap < INFINITY) {
        widestGap = gap > widestGap ? gap : widestGap;
        largest = magnitude > largest ? magnitude : largest;
      } else if (found[index] != wanted[index] && !(isnan(found[index]) && isnan(wanted[index]))) {
        return false;
      }
    }
  }
  return widestGap <= buffer.tolerance * largest && (buffer.tolerance > 0 || largest < exactLimit);
}

static bool isAsExpected(const Buffer& buffer, int number) {
  const Array &found = buffer.host, &expected = buffer.expected;
  if (found.isByColumn == expected.isByColumn || buffer.rows == 1 || buffer.columns == 1) {
    if (found.type == expected.type && memcmp(found.values, expected.values, buffer.bytes()) == 0)
      return true;
    if (isSurelyAsExpected(buffer)) return true;
  }
  long double largest = 0;
  for (size_t index = 0; index < buffer.count(); index++)
    if (isfinite(expected.at(index))) largest = fmaxl(largest, fabsl(expected.at(index)));
  size_t differing = 0;
  for (size_t row = 0; row < buffer.rows; row++) {
    for (size_t column = 0; column < buffer.columns; column++) {
      const size_t places[] = {row * buffer.columns + column, column * buffer.rows + row};
      const long double is = found.at(places[found.isByColumn]),
                        wanted = expected.at(places[expected.isByColumn]);
      if (is == wanted || (isnan(is) && isnan(wanted)) || fabsl(is - wanted) <= buffer.tolerance * largest)
        continue;
      if (differing++ < mostShownValues)
        fprintf(report, "value %zu %zu %.20Lg %.20Lg\n", row, column, is, wanted);
    }
  }
  if (differing > 0) fprintf(report, "differs %d %zu\n", number, differing);
  return differing == 0;
}

static bool isRight(Buffer* buffers, int count) {
  bool right = true;
  for (int number = 0; number < count; number++) right &= guardsAreWhole(buffers[number], number);
  for (int number = 0; right && number < count; number++) {
    Buffer& buffer = buffers[number];
    if (buffer.expected.type == none) continue;
    download(buffer);
    if (buffer.adopts && !buffer.expected.values) {
      save(buffer, "expected", number);
      load(buffer.expected, "expected", number, buffer.count());
    }
    right = isAsExpected(buffer, number);
  }
  return right;
}

// The signal ends the process, which is the only way to stop a kernel that never ends.
static void endAfter(double seconds) {
  itimerval timer = {};
  timer.it_value.tv_sec = (time_t)seconds;
  timer.it_value.tv_usec = (suseconds_t)(1e6 * (seconds - floor(seconds)));
  setitimer(ITIMER_REAL, &timer, nullptr);
}

static double nowSeconds() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

struct Plan {
  int isTimed, isCold, repeat;
  double timeLimit, timeout;
};

struct Bench {
  Plan plan;
  Launch launch;
  Buffer* buffers;
  int count;
  cudaEvent_t begin, end;
  void* flush;
  int flushBytes;

  // False if the launch was refused. After any other fault the process cannot use the GPU again, and ends.
  bool runOnce(dim3 blocks, dim3 threads, float* ms) {
    endAfter(plan.timeout);
    for (int number = 0; number < count; number++) reset(buffers[number]);
    if (flush) require(cudaMemsetAsync(flush, 0, flushBytes));
    require(cudaEventRecord(begin));
    launch(blocks, threads, buffers);
    const cudaError_t refusal = cudaGetLastError();
    require(cudaEventRecord(end), "fault");
    require(cudaDeviceSynchronize(), "fault");
    endAfter(0);
    if (refusal != cudaSuccess) fprintf(report, "refused %s\n", cudaGetErrorString(refusal));
    require(cudaEventElapsedTime(ms, begin, end));
    return refusal == cudaSuccess;
  }

  void runPoint(dim3 blocks, dim3 threads) {
    for (int number = 0; number < count; number++)
      for (int isAfter = 0; isAfter < 2; isAfter++)
        require(cudaMemsetAsync(guardOf(buffers[number], isAfter), guardByte, guardBytes));
    float ms;
    // The run that is checked is also the warm-up.
    if (!runOnce(blocks, threads, &ms) || !isRight(buffers, count)) return;
    const double deadline = nowSeconds() + plan.timeLimit;
    for (int sample = 0; sample < (plan.repeat ? plan.repeat : mostSamples); sample++) {
      if (!plan.repeat && sample >= leastSamples && nowSeconds() > deadline) break;
      if (!runOnce(blocks, threads, &ms)) return;
      fprintf(report, "time %.9g\n", ms);
    }
    // A race may show only now and then, so the last repeat is checked too.
    isRight(buffers, count);
  }
};

static int run(int argc, char** argv, Launch launch) {
  if (argc != 3) return 2;
  folder = argv[1];
  FILE* plan = openFile("plan", atoi(argv[2]), "r");
  report = openFile("report", atoi(argv[2]), "w");
  if (!plan || !report) return 2;
  setvbuf(report, nullptr, _IOLBF, 0);

  Bench bench = {};
  bench.launch = launch;
  Plan& asked = bench.plan;
  if (fscanf(plan, "%d %d %d %lf %lf %d", &asked.isTimed, &asked.isCold, &asked.repeat, &asked.timeLimit,
             &asked.timeout, &bench.count) != 6)
    return 2;
  require(cudaFree(nullptr), "device");
  bench.buffers = new Buffer[bench.count];
  int* isSaved = new int[bench.count];
  for (int number = 0; number < bench.count; number++) {
    Buffer& buffer = bench.buffers[number];
    if (fscanf(plan, "%zu %zu %d %d %d %d %d %lf %d %d", &buffer.rows, &buffer.columns, &buffer.host.type,
               &buffer.host.isByColumn, &buffer.initial.type, &buffer.expected.type,
               &buffer.expected.isByColumn, &buffer.tolerance, &buffer.adopts, &isSaved[number]) != 10)
      return 2;
    prepare(buffer, number, asked.isTimed);
  }
  require(cudaEventCreate(&bench.begin));
  require(cudaEventCreate(&bench.end));
  if (asked.isCold) {
    require(cudaDeviceGetAttribute(&bench.flushBytes, cudaDevAttrL2CacheSize, 0));
    require(cudaMalloc(&bench.flush, bench.flushBytes *= 2));
  }

  dim3 blocks, threads;
  while (fscanf(plan, "%u %u %u %u %u %u", &blocks.x, &blocks.y, &blocks.z, &threads.x, &threads.y,
                &threads.z) == 6) {
    fprintf(report, "point\n");
    float ms;
    if (asked.isTimed) {
      bench.runPoint(blocks, threads);
    } else if (bench.runOnce(blocks, threads, &ms)) {
      for (int number = 0; number < bench.count; number++) {
        const Buffer& buffer = bench.buffers[number];
        if (isSaved[number] || !buffer.pristine || (buffer.expected.type != none && !buffer.adopts))
          download(buffer);
        if (isSaved[number]) save(buffer, "output", number);
      }
    }
    fprintf(report, "done\n");
  }
  return 0;
}

}  // namespace warpbench_harness
