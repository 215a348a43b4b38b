// Several sums and maxima over all ranks in one collective, which may overlap with a rank's work.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "comm/communicator.hpp"

namespace scree {

/// All ranks register the same number of values in the same order, and then call `run`, or `start`
/// and `finish`. The results replace the values, which must stay at their addresses until then.
class Reduction {
 public:
  static constexpr std::uint32_t absent = ~std::uint32_t{0};

  explicit Reduction(const Communicator& ranks);
  ~Reduction();
  Reduction(const Reduction&) = delete;
  Reduction& operator=(const Reduction&) = delete;

  /// Registers items to be summed word by word, modulo 2⁶⁴. So an item of any type that is all zero
  /// bits on every rank but one is broadcast to all.
  template <class T>
  void sum(std::vector<T>& items) {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % sizeof(std::uint64_t) == 0);
    if (!items.empty()) sums_.push_back({std::as_writable_bytes(std::span(items))});
  }
  /// As `sum`, for the records at `places`, each of `width` items. All ranks list equally many
  /// places, and give `absent` for a record that they do not have.
  template <class T>
  void sum_at(std::span<const std::uint32_t> places, std::vector<T>& items, std::size_t width = 1) {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % sizeof(std::uint64_t) == 0);
    if (places.empty()) return;
    sums_.push_back({std::as_writable_bytes(std::span(items)), places, width * sizeof(T)});
  }
  void sum(std::uint64_t& value) { sums_.push_back(bytes_of(value)); }
  void max(std::uint64_t& value) { maxima_.push_back(bytes_of(value)); }
  /// Registers a non-negative number for a maximum, which propagates NaN.
  void max(double& value) { maxima_.push_back(bytes_of(value)); }

  void run();
  void start();
  /// Waits for the results. Without a `start`, it does nothing.
  void finish();

 private:
  struct Request;
  struct Values {
    std::span<std::byte> bytes;
    std::span<const std::uint32_t> places{};  ///< the records to sum, or empty for all
    std::size_t record_bytes = 0;
  };

  template <class T>
  static Values bytes_of(T& value) {
    return {std::as_writable_bytes(std::span(&value, 1))};
  }
  /// Calls `visit(bytes, size)` for each piece of the message, with null for one that is absent.
  template <class Visit>
  void visit_pieces(const Visit& visit) const;
  /// Returns whether there is anything to send.
  bool pack();
  void unpack();

  Communicator ranks_;
  std::vector<Values> sums_;
  std::vector<Values> maxima_;
  /// The message: the number of maxima, then the maxima, then the sums.
  std::vector<std::uint64_t> words_;
  std::unique_ptr<Request> request_;
};

}  // namespace scree
