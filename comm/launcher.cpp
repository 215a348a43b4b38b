#include "comm/launcher.hpp"

#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <string_view>

#include "comm/communicator.hpp"
#include "kernels/failure.hpp"

namespace scree {
namespace {

constexpr const char* slurm_task_count = "SLURM_STEP_NUM_TASKS";

bool is_in_environment(const char* name) { return std::getenv(name) != nullptr; }

/// The value of an environment variable, or 0 if it is missing or not a number.
std::uint64_t number_in_environment(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? 0 : std::strtoull(text, nullptr, 10);
}

bool has_controlling_terminal() {
  const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
  if (terminal >= 0) close(terminal);
  return terminal >= 0;
}

/// Whether this is a shell that Slurm started. It has a job step's variables, but a command typed
/// into it runs only once.
bool is_in_slurm_shell() {
  // The steps of a batch script and of salloc's shell have reserved ids, from here on.
  constexpr std::uint64_t first_reserved_step = 0xFFFFFFF0;
  if (number_in_environment("SLURM_STEP_ID") >= first_reserved_step) return true;
  // `srun --pty bash`. The tasks of a step that is started from there have no terminal.
  return is_in_environment("SLURM_PTY_PORT") && has_controlling_terminal();
}

/// The variable in which the launcher says how many processes it started; null without a launcher.
const char* process_count_variable() {
  // Slurm's comes last, since an mpirun within a job starts its helpers as a step of their own.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE"}) {
    if (is_in_environment(name)) return name;
  }
  return is_in_environment(slurm_task_count) && !is_in_slurm_shell() ? slurm_task_count : nullptr;
}

}  // namespace

bool was_launched() {
  // Set by Open MPI's mpirun, by srun with PMIx, and by srun or Hydra with PMI.
  const std::array names{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"};
  return std::ranges::any_of(names, is_in_environment);
}

std::vector<char*> environment_without_launcher() {
  const std::array prefixes{"OMPI_", "ORTE_", "PMIX_", "PMI_", "MV2_COMM", "SLURM_STEP"};
  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const auto begins_it = [&](const char* prefix) {
      return std::string_view(*entry).starts_with(prefix);
    };
    if (std::ranges::none_of(prefixes, begins_it)) kept.push_back(*entry);
  }
  kept.push_back(nullptr);
  return kept;
}

MpiLifetime::MpiLifetime() {
  if (!was_launched()) return;
  // A waiting rank that spins starves the rank that it waits for, if they share a core.
  setenv("OMPI_MCA_mpi_yield_when_idle", "1", 0);
  // Open MPI prepares a shared file pointer for every file that is opened. Scree uses none, and the
  // kinds other than this one would have all ranks make and lock further files among the results.
  setenv("OMPI_MCA_sharedfp", "sm", 0);
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
}

MpiLifetime::~MpiLifetime() {
  if (is_mpi_running()) MPI_Finalize();
}

void require_one_job() {
  const char* variable = process_count_variable();
  if (variable == nullptr) return;
  const std::uint64_t processes = number_in_environment(variable);
  int ranks = 1;
  if (is_mpi_running()) MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (processes <= 1 || ranks > 1) return;
  const std::string count = std::to_string(processes);
  throw InputError(variable + ('=' + count),
                   "the launcher started " + count + " processes, but not as one job of " +
                       mpi_library() +
                       ", so each would run alone and write the same files. Use that MPI's mpirun, "
                       "or srun --mpi=pmix. If separate runs are meant, unset " +
                       variable);
}

}  // namespace scree
