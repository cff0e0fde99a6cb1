#pragma once

#include <napi.h>

#include "runtime/run.h"

namespace warpbench {

// Throws unless the value is a whole number from 0 to 2^53.
uint64_t toCount(Napi::Value value);
std::string toText(Napi::Value value);
Layout toLayout(Napi::Value value);
Bundle toBundle(Napi::Value value);
RunSettings toSettings(Napi::Value value);

}  // namespace warpbench
