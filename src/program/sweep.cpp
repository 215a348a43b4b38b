// scree sweep
#include "kernels/failure.hpp"
#include "src/program/commands.hpp"

namespace scree {

Action declare_sweep(CLI::App& /*command*/) {
  return [](const Communicator& /*ranks*/) { throw RunError("scree sweep is not built yet"); };
}

}  // namespace scree
