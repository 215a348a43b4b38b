// scree solve
#include "src/methods/solve.hpp"

#include <fmt/format.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "comm/shared_file.hpp"
#include "src/fclib/fclib.hpp"
#include "src/program/commands.hpp"
#include "src/results/file_names.hpp"
#include "src/results/folder.hpp"
#include "src/results/inventory.hpp"
#include "src/results/rewind.hpp"
#include "src/scene/solver_choice.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

/// One of the files that a solve writes.
struct SolveResult {
  const char* name;
  std::string_view start;  ///< its first bytes, which identify the file of an earlier solve
};

constexpr SolveResult solve_summary{file_names::summary, "{\n  \"converged\""};
constexpr SolveResult solution_table{"solution.csv", "rn,rt1,rt2\n"};
constexpr SolveResult convergence_table{
    "convergence.csv", "iteration,sweeps,seconds,error,residual,velocity_error,active_changes\n"};
constexpr SolveResult joints_table{"joints.csv", "impulse\n"};
constexpr SolveResult bounds_table{"bounds.csv", "rn\n"};
constexpr std::array solve_results{solve_summary, solution_table, convergence_table, joints_table,
                                   bounds_table};

SolverSettings settings_of(const SolveOptions& options) {
  SolverSettings settings = read_method(options.method, Method::automatic);
  if (!(options.error >= 0 && options.error < 1))
    throw InputError("--error",
                     fmt::format("must be at least 0 and under 1, not {}", options.error));
  settings.tolerance = options.error;
  const bool are_costly = settings.method == Method::newton || settings.method == Method::amg;
  const int usual = are_costly ? 1000 : (settings.is_sweeping() ? 100'000 : 20'000);
  settings.iterations = options.iterations > 0 ? options.iterations : usual;
  return settings;
}

void make_room(const fs::path& folder, bool overwrite) {
  for (const SolveResult& result : solve_results) {
    const fs::path file = folder / result.name;
    std::error_code missing;
    if (fs::exists(file, missing) && !begins_with(file, result.start))
      throw InputError(file.string(),
                       "is not from scree solve, whose results would replace it. Choose another "
                       "folder with --out");
  }
  // The summary is written last, so a solve that was killed has none.
  if (!overwrite && begins_with(folder / solve_summary.name, solve_summary.start)) {
    throw InputError(folder.string(),
                     "the folder holds an earlier solve. Choose another with --out, or replace it "
                     "with --overwrite");
  }
  create_folder(folder);
  as_input_error([&] { const SharedFile trial(folder / file_names::summary, Communicator{}); });
}

/// Rows of `width` numbers.
std::string rows_of(const Vector& numbers, int width) {
  std::string text;
  for (Eigen::Index i = 0; i < numbers.size(); ++i)
    text += fmt::format("{}{}", numbers[i] + 0.0, (i + 1) % width == 0 ? '\n' : ',');
  return text;
}

std::string rows_of(const std::vector<IterationRecord>& records) {
  std::string text;
  for (const IterationRecord& row : records) {
    text +=
        fmt::format("{},{:.0f},{:.6g},{:.6g},{:.6g},{:.6g},{}\n", row.iteration, row.sweeps,
                    row.seconds, row.error, row.residual, row.velocity_error, row.active_changes);
  }
  return text;
}

ContactSolution reference_for(const ContactProblem& problem, const SolverSettings& settings) {
  SolverSettings thorough = usual_settings(Method::automatic, settings.friction_model);
  thorough.facets = settings.facets;
  thorough.tolerance = 1e-12;
  thorough.iterations = 20'000;
  return solve_standalone(problem, thorough);
}

}  // namespace

void solve_problem(const Options& options, const Communicator& ranks) {
  if (ranks.size() > 1)
    throw InputError("scree solve", "runs on one rank; start it without mpirun");
  const SolverSettings settings = settings_of(options.solve);
  const ContactProblem problem = read_fclib(options.solve.problem);
  make_room(options.out, options.overwrite);

  ConvergenceHistory history;
  const auto began = std::chrono::steady_clock::now();
  const ContactSolution solution = solve_standalone(problem, settings, &history);
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - began;
  const ContactSolution reference =
      options.solve.has_reference ? reference_for(problem, settings) : solution;

  const Eigen::Index contacts = problem.contact_count();
  const Eigen::Index joints = problem.size() - 3 * contacts;
  const auto write = [&](const SolveResult& table, const std::string& rows) {
    replace_file(options.out / table.name, std::string(table.start) + rows, ranks);
  };
  for (const SolveResult& result : solve_results) remove_result(options.out / result.name);
  write(solution_table, rows_of(solution.impulses.head(3 * contacts), 3));
  write(convergence_table,
        rows_of(history.against(reference.velocity, problem.free_velocity.norm())));
  if (joints > 0) write(joints_table, rows_of(solution.impulses.tail(joints), 1));
  if (solution.loads.size() > 0)
    write(bounds_table, rows_of(solution.loads(Eigen::seqN(0, contacts, 3)), 1));
  const nlohmann::ordered_json summary{{"converged", solution.is_converged},
                                       {"iterations", solution.iterations},
                                       {"error", solution.error},
                                       {"seconds", seconds.count()},
                                       {"sweeps", std::llround(solution.sweeps)},
                                       {"residual", solution.residual},
                                       {"method", name_of(settings.method)},
                                       {"friction_model", name_of(settings.friction_model)},
                                       {"contacts", contacts},
                                       {"joint_rows", joints},
                                       {"divergence_retries", solution.divergences},
                                       {"reference_error", reference.error},
                                       {"version", SCREE_VERSION}};
  replace_file(options.out / solve_summary.name, summary.dump(2) + '\n', ranks);

  const std::string outcome = fmt::format("an error of {:.3g} in {} iterations and {:.3g} s",
                                          solution.error, solution.iterations, seconds.count());
  if (!solution.is_converged) {
    const char* doubt =
        solution.error > settings.tolerance
            ? ""
            : ", but only by impulses that grow without end. There may be no solution";
    throw RunError(fmt::format(
        "{} did not converge to {:g}: it reached {}{}. Its best answer is in {}",
        options.solve.problem.string(), settings.tolerance, outcome, doubt, options.out.string()));
  }
  fmt::print("{} contacts: {}. The results are in {}\n", contacts, outcome, options.out.string());
}

}  // namespace scree
