#include "comm/communicator.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <numeric>

#include "comm/item_type.hpp"
#include "comm/traffic.hpp"
#include "kernels/failure.hpp"

namespace scree {
namespace {

int world_size() {
  int size = 1;
  if (is_mpi_running()) MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

struct Layout {
  std::vector<int> counts;
  std::vector<int> offsets;

  explicit Layout(const std::vector<std::uint64_t>& items) {
    std::uint64_t offset = 0;
    for (const std::uint64_t count : items) {
      if (offset + count > INT_MAX) throw std::length_error("a message is too long for MPI");
      counts.push_back(static_cast<int>(count));
      offsets.push_back(static_cast<int>(offset));
      offset += count;
    }
  }
};

void copy_bytes(const void* from, std::size_t bytes, void* to) {
  std::copy_n(static_cast<const std::byte*>(from), bytes, static_cast<std::byte*>(to));
}

}  // namespace

bool is_mpi_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

std::string mpi_library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string whole = text.data();
  return whole.substr(0, whole.find_first_of(",\n"));
}

Communicator Communicator::world() {
  return is_mpi_running() ? of(MPI_Comm_c2f(MPI_COMM_WORLD)) : Communicator{};
}

Communicator Communicator::of(int handle) {
  Communicator ranks;
  ranks.handle_ = handle;
  MPI_Comm_rank(MPI_Comm_f2c(handle), &ranks.rank_);
  MPI_Comm_size(MPI_Comm_f2c(handle), &ranks.size_);
  MPI_Comm machine{};
  MPI_Comm_split_type(MPI_Comm_f2c(handle), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &ranks.local_rank_);
  MPI_Comm_size(machine, &ranks.local_size_);
  MPI_Comm_free(&machine);
  return ranks;
}

Communicator Communicator::split(int group) const {
  if (size_ == 1) return *this;
  MPI_Comm part{};
  MPI_Comm_split(MPI_Comm_f2c(handle_), group, rank_, &part);
  Communicator ranks = *this;
  ranks.handle_ = MPI_Comm_c2f(part);
  MPI_Comm_rank(part, &ranks.rank_);
  MPI_Comm_size(part, &ranks.size_);
  return ranks;
}

void Communicator::sum(std::span<std::uint64_t> values) const {
  if (size_ == 1 || values.empty()) return;
  ++traffic().collectives;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_UINT64_T, MPI_SUM,
                MPI_Comm_f2c(handle_));
}

std::uint64_t Communicator::sum(std::uint64_t value) const {
  sum({&value, 1});
  return value;
}

std::uint64_t Communicator::sum_before(std::uint64_t value) const {
  if (size_ == 1) return 0;
  std::uint64_t before = 0;
  ++traffic().collectives;
  MPI_Exscan(&value, &before, 1, MPI_UINT64_T, MPI_SUM, MPI_Comm_f2c(handle_));
  return is_root() ? 0 : before;
}

void Communicator::max(std::span<float> values) const {
  if (size_ == 1) return;
  ++traffic().collectives;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_FLOAT, MPI_MAX,
                MPI_Comm_f2c(handle_));
}

std::uint64_t Communicator::max(std::uint64_t value) const {
  if (size_ == 1) return value;
  // Some MPI libraries compare unsigned 64-bit integers as signed, so shift them into that range.
  constexpr std::uint64_t top_bit = std::uint64_t{1} << 63U;
  auto shifted = static_cast<std::int64_t>(value ^ top_bit);
  ++traffic().collectives;
  MPI_Allreduce(MPI_IN_PLACE, &shifted, 1, MPI_INT64_T, MPI_MAX, MPI_Comm_f2c(handle_));
  return static_cast<std::uint64_t>(shifted) ^ top_bit;
}

std::vector<std::uint64_t> Communicator::swap_counts(
    const std::vector<std::uint64_t>& counts) const {
  if (size_ == 1) return counts;
  std::vector<std::uint64_t> told(size_);
  ++traffic().collectives;
  MPI_Alltoall(counts.data(), 1, MPI_UINT64_T, told.data(), 1, MPI_UINT64_T, MPI_Comm_f2c(handle_));
  return told;
}

void Communicator::together(const std::function<void()>& work) const {
  int exit_status = 0;
  std::vector<char> message;
  try {
    work();
  } catch (const Failure& failure) {
    exit_status = failure.exit_status();
    const std::string_view text = failure.what();
    message.assign(text.begin(), text.end());
  }
  const auto first = static_cast<int>(min(exit_status != 0 ? rank_ : size_));
  if (first == size_) return;
  if (rank_ != first) message.clear();
  message = concatenate(message);
  throw Failure(all_gather(exit_status)[first], {message.begin(), message.end()});
}

void Communicator::abort(const std::exception& error) const {
  const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  std::fprintf(stderr, "scree: error: rank %d: %s\n", rank_,
               lacks_memory ? "out of memory" : error.what());
  if (world_size() > 1) MPI_Abort(MPI_COMM_WORLD, 1);
  std::_Exit(1);
}

std::uint64_t Communicator::total(const std::vector<std::uint64_t>& counts) {
  return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
}

void Communicator::all_gather_bytes(const void* value, std::size_t bytes, void* all) const {
  if (size_ == 1) return copy_bytes(value, bytes, all);
  const int count = static_cast<int>(bytes);
  ++traffic().collectives;
  MPI_Allgather(value, count, MPI_BYTE, all, count, MPI_BYTE, MPI_Comm_f2c(handle_));
}

void Communicator::reduce_bytes(void* value, std::size_t bytes, Fold fold) const {
  if (size_ == 1) return;
  // An MPI operation takes no context pointer, so `fold` is passed through this variable.
  thread_local Fold present = nullptr;
  present = fold;
  MPI_Op in_order{};
  MPI_Op_create([](void* earlier, void* later, int*, MPI_Datatype*) { present(earlier, later); }, 0,
                &in_order);
  const ItemType type(bytes);
  ++traffic().collectives;
  MPI_Allreduce(MPI_IN_PLACE, value, 1, type.get(), in_order, MPI_Comm_f2c(handle_));
  MPI_Op_free(&in_order);
}

void Communicator::concatenate_items(const void* items, std::size_t item_bytes,
                                     const std::vector<std::uint64_t>& counts, void* all) const {
  if (size_ == 1) return copy_bytes(items, counts[0] * item_bytes, all);
  const ItemType type(item_bytes);
  const Layout layout(counts);
  ++traffic().collectives;
  MPI_Allgatherv(items, layout.counts[rank_], type.get(), all, layout.counts.data(),
                 layout.offsets.data(), type.get(), MPI_Comm_f2c(handle_));
}

void Communicator::all_to_all_items(const void* items, const std::vector<std::uint64_t>& counts,
                                    std::size_t item_bytes, void* arrived,
                                    const std::vector<std::uint64_t>& arriving) const {
  if (size_ == 1) return copy_bytes(items, counts[0] * item_bytes, arrived);
  const ItemType type(item_bytes);
  const Layout out(counts);
  const Layout in(arriving);
  ++traffic().collectives;
  MPI_Alltoallv(items, out.counts.data(), out.offsets.data(), type.get(), arrived, in.counts.data(),
                in.offsets.data(), type.get(), MPI_Comm_f2c(handle_));
}

}  // namespace scree
