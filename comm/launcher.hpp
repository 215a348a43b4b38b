// How this process was started: alone, or by a launcher such as mpirun or srun.
#pragma once

#include <vector>

namespace scree {

/// Whether this process was started by a launcher that can set up MPI.
bool was_launched();

/// This process's environment, ending with a null, for a child that must not take itself for a
/// rank.
std::vector<char*> environment_without_launcher();

/// Starts MPI if a launcher started this process, and ends it. Without a launcher MPI is never
/// touched, so the program starts at once.
class MpiLifetime {
 public:
  MpiLifetime();
  ~MpiLifetime();
  MpiLifetime(const MpiLifetime&) = delete;
  MpiLifetime& operator=(const MpiLifetime&) = delete;
};

/// Throws InputError if a launcher started several processes that MPI has not joined into one job,
/// as `srun --mpi=none` and the mpirun of another MPI do. Each would run the whole scene by itself,
/// into the same folder. Call it after MPI has had its chance to start.
void require_one_job();

}  // namespace scree
