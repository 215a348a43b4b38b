#include "comm/library_communicator.hpp"

#include <mpi.h>

#include "comm/launcher.hpp"
#include "kernels/failure.hpp"

namespace scree {
namespace {

bool has_mpi_ended() {
  int ended = 0;
  MPI_Finalized(&ended);
  return ended != 0;
}

bool is_one_group(MPI_Comm ranks) {
  if (ranks == MPI_Comm{} || ranks == MPI_COMM_NULL) return false;
  int joins_two = 0;
  MPI_Comm_test_inter(ranks, &joins_two);
  return joins_two == 0;
}

}  // namespace

LibraryCommunicator::LibraryCommunicator(std::optional<int> handle) {
  if (has_mpi_ended()) throw InputError("communicator", "MPI has been finalised");
  if (!is_mpi_running()) {
    if (handle)
      throw InputError("communicator", "the MPI that Scree was built with is not running");
    if (was_launched()) {
      static const MpiLifetime mpi;
    }
  }
  require_one_job();
  if (!is_mpi_running()) return;
  MPI_Comm theirs = handle ? MPI_Comm_f2c(*handle) : MPI_COMM_WORLD;
  if (!is_one_group(theirs)) throw InputError("communicator", "it is not that of a group of ranks");
  int size = 0;
  MPI_Comm_size(theirs, &size);
  if (size == 1) return;
  MPI_Comm ours{};
  MPI_Comm_dup(theirs, &ours);
  ranks_ = Communicator::of(MPI_Comm_c2f(ours));
}

LibraryCommunicator::~LibraryCommunicator() {
  if (ranks_.size() == 1 || has_mpi_ended()) return;
  MPI_Comm ours = MPI_Comm_f2c(ranks_.handle());
  MPI_Comm_free(&ours);
}

}  // namespace scree
