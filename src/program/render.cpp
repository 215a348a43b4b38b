// scree render
#include "kernels/failure.hpp"
#include "src/program/commands.hpp"

namespace scree {

Action declare_render(CLI::App& /*command*/) {
  return [](const Communicator& /*ranks*/) { throw RunError("scree render is not built yet"); };
}

}  // namespace scree
