#pragma once

#include <napi.h>

#include <optional>

#include "runtime/error.h"

namespace warpbench {

inline Napi::Error toJsError(Napi::Env env, const Error& error) {
  Napi::Error converted = Napi::Error::New(env, error.what());
  converted.Set("code", error.code);
  if (!error.field.empty()) converted.Set("field", error.field);
  return converted;
}

// Runs `work` on this thread, and keeps the code and the field of what it throws.
template <class Work>
auto withJsErrors(Napi::Env env, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw toJsError(env, error);
  }
}

// Runs `work` off the main thread, and gives a promise of `convert(env, result)`.
template <class Work, class Convert>
Napi::Promise inBackground(Napi::Env env, Work work, Convert convert) {
  class Worker : public Napi::AsyncWorker {
   public:
    Worker(Napi::Env env, Work work, Convert convert)
        : AsyncWorker(env), promise(env), work_(std::move(work)), convert_(convert) {}

    Napi::Promise::Deferred promise;

   private:
    void Execute() override {
      try {
        result_ = (*work_)();
      } catch (const warpbench::Error& error) {
        failure_ = error;
      } catch (const std::exception& error) {
        failure_.emplace(errorCode::internal, error.what());
      }
      work_.reset();  // It may hold the last reference to a large matrix.
    }

    void OnOK() override {
      if (failure_) return promise.Reject(toJsError(Env(), *failure_).Value());
      promise.Resolve(convert_(Env(), *result_));
    }

    std::optional<Work> work_;
    Convert convert_;
    std::optional<std::invoke_result_t<Work&>> result_;
    std::optional<warpbench::Error> failure_;
  };

  auto* worker = new Worker(env, std::move(work), convert);  // It deletes itself.
  worker->Queue();
  return worker->promise.Promise();
}

}  // namespace warpbench
