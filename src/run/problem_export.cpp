#include "src/run/problem_export.hpp"

#include <fmt/format.h>

#include "comm/shared_file.hpp"
#include "src/fclib/fclib.hpp"
#include "src/results/file_names.hpp"
#include "src/results/folder.hpp"
#include "src/step/matrices/step_problem.hpp"

namespace scree {

void export_problem(const std::filesystem::path& folder, const Model& model,
                    const Simulation& simulation, const Communicator& ranks) {
  if (!simulation.own_problem()) return;
  const JacobianRows jacobian = gathered_on_root(*simulation.own_problem(), ranks);
  const std::uint64_t number = simulation.report().step;
  std::string bytes;
  ranks.together([&] {
    if (!ranks.is_root()) return;
    create_folder(folder / file_names::problems);
    const StepProblem step(jacobian, model.mass_unit);
    bytes = fclib_file({step.problem, step.inverse_masses, step.impulses,
                        fmt::format("Step {} of a Scree run", number),
                        fmt::format("Impulses and velocities in SI units, over a step of {} s",
                                    simulation.clock().last_kick())},
                       model.scene.writes_local_problems);
  });
  replace_file(folder / file_names::frame(file_names::problems, number, file_names::problem_suffix),
               bytes, ranks);
}

}  // namespace scree
