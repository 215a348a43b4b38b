// The MPI ranks of a job, and their collective operations.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace scree {

/// Whether MPI has been initialised in this process, by anybody, and not yet finalised.
bool is_mpi_running();

/// The MPI library's name and version.
std::string mpi_library();

/// Every member but the accessors and `abort` is collective: all ranks call it, in the same order.
class Communicator {
 public:
  /// This process alone.
  Communicator() = default;
  /// All ranks of the job; this process alone if MPI was not started.
  static Communicator world();
  /// The ranks of a program that has started MPI itself. `handle` is what MPI_Comm_c2f gives, and
  /// its communicator must outlive all use of this one.
  static Communicator of(int handle);
  /// The ranks that pass the same `group`, in their present order. They still share their machines
  /// with the other groups, so `local_rank` and `local_size` stay as they are.
  [[nodiscard]] Communicator split(int group) const;

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }
  /// The rank and the size among the ranks on this machine.
  [[nodiscard]] int local_rank() const { return local_rank_; }
  [[nodiscard]] int local_size() const { return local_size_; }
  /// The communicator's handle, for MPI_Comm_f2c. Meaningless for a process alone.
  [[nodiscard]] int handle() const { return handle_; }

  /// Sums in place, modulo 2⁶⁴.
  void sum(std::span<std::uint64_t> values) const;
  [[nodiscard]] std::uint64_t sum(std::uint64_t value) const;
  /// An exclusive scan: the sum over the ranks before this one.
  [[nodiscard]] std::uint64_t sum_before(std::uint64_t value) const;
  /// The element-wise maximum over all ranks, in place.
  void max(std::span<float> values) const;
  [[nodiscard]] std::uint64_t max(std::uint64_t value) const;
  [[nodiscard]] std::uint64_t min(std::uint64_t value) const { return ~max(~value); }

  /// One value from each rank.
  template <class T>
  [[nodiscard]] std::vector<T> all_gather(const T& value) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(size_);
    all_gather_bytes(&value, sizeof(T), all.data());
    return all;
  }

  /// The values of all ranks, concatenated in the order of the ranks.
  template <class T>
  [[nodiscard]] std::vector<T> concatenate(const std::vector<T>& values) const {
    static_assert(std::is_trivially_copyable_v<T>);
    const std::vector<std::uint64_t> counts = all_gather<std::uint64_t>(values.size());
    std::vector<T> all(total(counts));
    concatenate_items(values.data(), sizeof(T), counts, all.data());
    return all;
  }

  /// All ranks' values, folded by the free function `combine(T, T)`.
  template <class T>
  [[nodiscard]] T reduce(T value) const {
    static_assert(std::is_trivially_copyable_v<T>);
    reduce_bytes(&value, sizeof value, [](const void* earlier, void* later) {
      std::array<T, 2> both;
      std::memcpy(static_cast<void*>(&both[0]), earlier, sizeof(T));
      std::memcpy(static_cast<void*>(&both[1]), later, sizeof(T));
      const T folded = combine(both[0], both[1]);
      std::memcpy(later, &folded, sizeof(T));
    });
    return combine(T{}, value);
  }

  /// Sends `counts[r]` to rank r, and returns what each rank sent to this one.
  [[nodiscard]] std::vector<std::uint64_t> swap_counts(
      const std::vector<std::uint64_t>& counts) const;

  /// Sends the first `counts[0]` items to rank 0, the next `counts[1]` to rank 1, and so on.
  /// Returns what arrives, in the order of the senders.
  template <class T>
  [[nodiscard]] std::vector<T> all_to_all(const std::vector<T>& items,
                                          const std::vector<std::uint64_t>& counts) const {
    static_assert(std::is_trivially_copyable_v<T>);
    const std::vector<std::uint64_t> arriving = swap_counts(counts);
    std::vector<T> arrived(total(arriving));
    all_to_all_items(items.data(), counts, sizeof(T), arrived.data(), arriving);
    return arrived;
  }

  /// Runs `work`, which must not communicate. If it throws a Failure on any rank, all ranks throw
  /// the Failure of the lowest such rank.
  void together(const std::function<void()>& work) const;

  /// Prints an error that the other ranks do not know of, and ends the whole job with status 1.
  [[noreturn]] void abort(const std::exception& error) const;

 private:
  static std::uint64_t total(const std::vector<std::uint64_t>& counts);
  using Fold = void (*)(const void* earlier, void* later);
  void reduce_bytes(void* value, std::size_t bytes, Fold fold) const;
  void all_gather_bytes(const void* value, std::size_t bytes, void* all) const;
  void concatenate_items(const void* items, std::size_t item_bytes,
                         const std::vector<std::uint64_t>& counts, void* all) const;
  void all_to_all_items(const void* items, const std::vector<std::uint64_t>& counts,
                        std::size_t item_bytes, void* arrived,
                        const std::vector<std::uint64_t>& arriving) const;

  int handle_ = 0;
  int rank_ = 0;
  int size_ = 1;
  int local_rank_ = 0;
  int local_size_ = 1;
};

}  // namespace scree
