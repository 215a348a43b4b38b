// scree solve
#include "src/methods/solve.hpp"

#include <fmt/core.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "comm/shared_file.hpp"
#include "src/fclib/fclib.hpp"
#include "src/program/commands.hpp"
#include "src/results/file_names.hpp"
#include "src/results/folder.hpp"
#include "src/results/rewind.hpp"
#include "src/scene/solver_choice.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

constexpr std::array solve_results{file_names::summary, "solution.csv", "convergence.csv",
                                   "joints.csv", "bounds.csv"};

SolverSettings settings_of(const SolveOptions& options) {
  SolverSettings settings = read_method(options.method, Method::automatic);
  if (!(options.error >= 0 && options.error < 1))
    throw InputError("--error",
                     fmt::format("must be at least 0 and under 1, not {}", options.error));
  settings.tolerance = options.error;
  const bool are_costly = settings.method == Method::newton || settings.method == Method::amg;
  const bool are_sweeps = settings.method <= Method::cpg;
  settings.iterations = options.iterations > 0 ? options.iterations
                        : are_sweeps           ? 100'000
                        : are_costly           ? 1000
                                               : 20'000;
  return settings;
}

/// An earlier solve's results are replaced, but not a run's, nor the problem itself.
void make_room(const fs::path& folder, const fs::path& problem) {
  std::error_code missing;
  if (fs::exists(folder / file_names::steps, missing))
    throw InputError(
        folder.string(),
        "the folder holds a run, whose summary this would replace. Choose another with --out");
  for (const char* name : solve_results) {
    if (fs::equivalent(folder / name, problem, missing))
      throw InputError(problem.string(),
                       "the results would replace it. Choose another folder with --out");
  }
  create_folder(folder);
  blame_input([&] { const SharedFile trial(folder / file_names::summary, Communicator{}); });
}

/// Rows of `width` numbers.
std::string table_of(const char* header, const Vector& numbers, int width) {
  std::string text = fmt::format("{}\n", header);
  for (Eigen::Index i = 0; i < numbers.size(); ++i)
    text += fmt::format("{}{}", numbers[i] + 0.0, (i + 1) % width == 0 ? '\n' : ',');
  return text;
}

std::string table_of(const std::vector<Milestone>& milestones) {
  std::string text = "iteration,sweeps,seconds,error,residual,velocity_error,active_changes\n";
  for (const Milestone& row : milestones) {
    text +=
        fmt::format("{},{:.0f},{:.6g},{:.6g},{:.6g},{:.6g},{}\n", row.iteration, row.sweeps,
                    row.seconds, row.error, row.residual, row.velocity_error, row.active_changes);
  }
  return text;
}

Answer reference_for(const ContactProblem& problem, const SolverSettings& settings) {
  SolverSettings thorough = usual_settings(Method::automatic, settings.friction_model);
  thorough.facets = settings.facets;
  thorough.tolerance = 1e-12;
  thorough.iterations = 20'000;
  return solve_contacts(problem, thorough, Criterion::error, Vector::Zero(problem.size()));
}

}  // namespace

void solve_problem(const Options& options, const Communicator& ranks) {
  if (ranks.size() > 1)
    throw InputError("scree solve", "runs on one rank; start it without mpirun");
  const SolverSettings settings = settings_of(options.solve);
  const ContactProblem problem = read_fclib(options.solve.problem);
  make_room(options.out, options.solve.problem);

  History history;
  const auto began = std::chrono::steady_clock::now();
  const Answer answer =
      solve_contacts(problem, settings, Criterion::error, Vector::Zero(problem.size()), &history);
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - began;
  const Answer reference = options.solve.has_reference ? reference_for(problem, settings) : answer;

  const Eigen::Index contacts = problem.contact_count();
  const Eigen::Index joints = problem.size() - 3 * contacts;
  const auto write = [&](const char* name, const std::string& text) {
    replace_file(options.out / name, text, ranks);
  };
  for (const char* name : solve_results) remove_result(options.out / name);
  write("solution.csv", table_of("rn,rt1,rt2", answer.impulses.head(3 * contacts), 3));
  write("convergence.csv",
        table_of(history.against(reference.velocity, problem.free_velocity.norm())));
  if (joints > 0) write("joints.csv", table_of("impulse", answer.impulses.tail(joints), 1));
  if (answer.loads.size() > 0)
    write("bounds.csv", table_of("rn", answer.loads(Eigen::seqN(0, contacts, 3)), 1));
  const nlohmann::ordered_json summary{{"converged", answer.is_converged},
                                       {"iterations", answer.iterations},
                                       {"error", answer.error},
                                       {"seconds", seconds.count()},
                                       {"sweeps", std::llround(answer.sweeps)},
                                       {"residual", answer.residual},
                                       {"method", name_of(settings.method)},
                                       {"friction_model", name_of(settings.friction_model)},
                                       {"contacts", contacts},
                                       {"joint_rows", joints},
                                       {"divergence_retries", answer.divergences},
                                       {"reference_error", reference.error},
                                       {"version", SCREE_VERSION}};
  write(file_names::summary, summary.dump(2) + '\n');

  const std::string outcome = fmt::format("an error of {:.3g} in {} iterations and {:.3g} s",
                                          answer.error, answer.iterations, seconds.count());
  if (!answer.is_converged) {
    const char* doubt =
        answer.error > settings.tolerance
            ? ""
            : ", but only by impulses that grow without end. There may be no solution";
    throw RunError(fmt::format(
        "{} did not converge to {:g}: it reached {}{}. Its best answer is in {}",
        options.solve.problem.string(), settings.tolerance, outcome, doubt, options.out.string()));
  }
  fmt::print("{} contacts: {}. The results are in {}\n", contacts, outcome, options.out.string());
}

}  // namespace scree
