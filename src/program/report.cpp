// scree report
#include "kernels/failure.hpp"
#include "src/program/commands.hpp"

namespace scree {

Action declare_report(CLI::App& /*command*/) {
  return [](const Communicator& /*ranks*/) { throw RunError("scree report is not built yet"); };
}

}  // namespace scree
