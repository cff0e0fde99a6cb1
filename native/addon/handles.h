// The native objects that JavaScript holds.
#pragma once

#include <napi.h>

#include "runtime/job.h"
#include "runtime/matrix.h"

namespace warpbench {

class MatrixHandle : public Napi::ObjectWrap<MatrixHandle> {
 public:
  static Napi::Function define(Napi::Env env);
  static Napi::Object wrap(Napi::Env env, MatrixPtr matrix);
  // Throws unless `value` is a matrix that has not been released.
  static MatrixPtr unwrap(Napi::Value value);

  explicit MatrixHandle(const Napi::CallbackInfo& call) : ObjectWrap(call) {}

 private:
  Napi::Value readBlock(const Napi::CallbackInfo& call);
  Napi::Value readBytes(const Napi::CallbackInfo& call);
  Napi::Value share(const Napi::CallbackInfo& call);
  Napi::Value release(const Napi::CallbackInfo& call);

  MatrixPtr matrix_;
};

class BuilderHandle : public Napi::ObjectWrap<BuilderHandle> {
 public:
  static Napi::Function define(Napi::Env env);
  explicit BuilderHandle(const Napi::CallbackInfo& call);

 private:
  void append(const Napi::CallbackInfo& call);
  Napi::Value finish(const Napi::CallbackInfo& call);

  MatrixBuilder builder_;
};

class JobHandle : public Napi::ObjectWrap<JobHandle> {
 public:
  static Napi::Function define(Napi::Env env);
  static std::shared_ptr<Job> unwrap(Napi::Value value) { return Unwrap(value.As<Napi::Object>())->job_; }

  explicit JobHandle(const Napi::CallbackInfo& call) : ObjectWrap(call) {}

 private:
  void cancel(const Napi::CallbackInfo&) { job_->cancel(); }
  Napi::Value progress(const Napi::CallbackInfo& call) {
    return Napi::Number::New(call.Env(), job_->progress());
  }

  std::shared_ptr<Job> job_ = std::make_shared<Job>();
};

}  // namespace warpbench
