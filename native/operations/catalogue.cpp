#include "operations/catalogue.h"

#include "operations/adjacency/adjacency.h"
#include "operations/argmax/argmax.h"
#include "operations/ceiling/ceiling.h"
#include "operations/circle/circle.h"
#include "operations/splits/splits.h"
#include "operations/subsets/subsets.h"
#include "operations/summary/summary.h"

namespace warpbench {

const Operation& operationNamed(const std::string& name) {
  static const std::map<std::string, Operation> catalogue{
      {"argmax", argmax::operation()},
      {"circle", circle::operation()},
      {"subsets", subsets::operation()},
      {"adjacency", adjacency::operation()},
      {"splits", splits::operation()},
      // These two serve the others, and users do not see them.
      {"ceiling", ceiling::operation()},
      {"summary", summary::operation()},
  };
  return lookUp(catalogue, name);
}

}  // namespace warpbench
