#pragma once

#include <atomic>

#include "runtime/error.h"

namespace warpbench {

// The link between native work and whoever waits for it: progress goes out, cancellation comes in.
class Job {
 public:
  void cancel() { cancelled_ = true; }
  double progress() const { return progress_; }

  void throwIfCancelled() const {
    if (cancelled_) throw Error(errorCode::cancelled, "Cancelled.");
  }

  // Makes the reports that follow stand for step `index` of `count` equal ones.
  void beginStep(int index, int count) {
    stepStart_ = static_cast<double>(index) / count;
    stepShare_ = 1.0 / count;
    report(0);
  }

  // Notes how much of the current step is done, and stops the work if it was cancelled.
  void report(double fraction) {
    progress_ = stepStart_ + stepShare_ * fraction;
    throwIfCancelled();
  }

 private:
  std::atomic<bool> cancelled_ = false;
  std::atomic<double> progress_ = 0;
  double stepStart_ = 0;
  double stepShare_ = 1;
};

}  // namespace warpbench
