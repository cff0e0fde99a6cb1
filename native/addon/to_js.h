// The shapes made here are declared in main/core/native-types.ts.
#pragma once

#include <napi.h>

#include "runtime/run.h"

namespace warpbench {

Napi::Value toJs(Napi::Env env, const MatrixPtr& matrix);
Napi::Value toJs(Napi::Env env, const Bundle& bundle);
Napi::Value toJs(Napi::Env env, const GpuSurvey& survey);
Napi::Value toJs(Napi::Env env, const PoolStatistics& pool);
Napi::Value toJs(Napi::Env env, const KernelReport& kernel);
Napi::Value toJs(Napi::Env env, const RunReport& report);

}  // namespace warpbench
