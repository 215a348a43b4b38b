// Copies values from the bodies that a rank owns to their ghosts on other ranks.
#pragma once

#include <array>
#include <vector>

#include "comm/communicator.hpp"
#include "comm/messages.hpp"
#include "kernels/device/primitives.hpp"
#include "kernels/device/staging.hpp"

namespace scree {

/// Plan once a step; then pack, send and unpack as often as needed. All members are collective.
class Halo {
 public:
  Halo(Device& device, const Communicator& ranks);
  ~Halo();
  Halo(const Halo&) = delete;
  Halo& operator=(const Halo&) = delete;

  /// Elements that a rank needs. Where space repeats, that may be this rank, and more than once.
  struct Consignment {
    int rank;
    Array<Index> positions;
  };

  /// `wanted` is in the order of the ranks. The ghosts that arrive are put after the `owned`
  /// elements.
  void plan(const std::vector<Consignment>& wanted, Index owned);
  /// Follows the elements to their `places` in a new order.
  void renumber(const Array<Index>& places);

  [[nodiscard]] Index ghost_count() const { return ghosts_.size(); }
  /// The positions of all that is sent, some perhaps more than once.
  [[nodiscard]] const Array<Index>& sent() const { return sent_; }

  /// `adjust(Span<T>)` may change the copies that are about to go, which are in the plan's order.
  template <class T, class Adjust>
  void start(const Array<T>& values, const Adjust& adjust) {
    static_assert(sizeof(T) <= largest_item);
    const Span<T> packed = as<T>(next_outbox());
    for_each(device_, sent_.size(), Gather<T>{values.read(), sent_.read(), packed});
    adjust(packed);
    post(sizeof(T));
  }

  template <class T>
  void start(const Array<T>& values) {
    start(values, [](Span<T> /*packed*/) {});
  }

  template <class T>
  void finish(Array<T>& values) {
    await(sizeof(T));
    for_each(device_, ghosts_.size(),
             Scatter<T>{as<T>(inbox_.write()), ghosts_.read(), values.write()});
  }

  template <class T>
  void exchange(Array<T>& values) {
    start(values);
    finish(values);
  }

 private:
  static constexpr std::size_t largest_item = 64;

  struct alignas(largest_item) Slot {
    std::array<std::byte, largest_item> bytes;
  };

  struct Peer {
    int rank;
    Index first;
    Index count;
  };

  /// With two in turn, a rank need not wait for a slower one to pick up its last message.
  struct Outbox {
    explicit Outbox(const Communicator& ranks) : messages(ranks) {}

    Array<Slot> slots;
    StagingBuffer staging;
    Messages messages;
  };

  template <class T>
  static Span<T> as(Span<Slot> slots) {
    return {reinterpret_cast<T*>(slots.data), slots.size};
  }
  Span<Slot> next_outbox();
  void post(std::size_t item_bytes);
  void await(std::size_t item_bytes);

  Device& device_;
  Communicator ranks_;
  bool staged_;  ///< whether a GPU's messages pass through host memory
  std::vector<Peer> receivers_;
  std::vector<Peer> senders_;
  Peer to_self_{};
  Peer from_self_{};
  Array<Index> sent_;
  Array<Index> ghosts_;
  std::array<Outbox, 2> outboxes_;
  std::size_t turn_ = 0;
  Array<Slot> inbox_;
  StagingBuffer inbox_staging_;
  Messages arriving_;
};

}  // namespace scree
