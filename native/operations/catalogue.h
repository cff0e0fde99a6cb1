#pragma once

#include "runtime/operation.h"

namespace warpbench {

const Operation& operationNamed(const std::string& name);

}  // namespace warpbench
