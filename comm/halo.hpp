// Copies values from the bodies that a rank owns to their ghosts on other ranks.
#pragma once

#include <array>
#include <vector>

#include "comm/communicator.hpp"
#include "comm/messages.hpp"
#include "kernels/device/primitives.hpp"
#include "kernels/device/staging.hpp"

namespace scree {

/// A plan that is made once and used often: pack, send, unpack. What exchanges is collective.
class Halo {
 public:
  Halo(Device& device, const Communicator& ranks);
  ~Halo();
  Halo(const Halo&) = delete;
  Halo& operator=(const Halo&) = delete;

  /// Elements that a rank needs. Where space repeats, that may be this rank, and more than once.
  struct SendList {
    int rank;
    Array<Index> positions;
  };

  /// Collective. `wanted` is in the order of the ranks. The ghosts that arrive are put at
  /// `first_ghost` and after.
  void plan(const std::vector<SendList>& wanted, Index first_ghost);
  /// Adds the plan of `more`, whose elements are now at `sent_places` and its ghosts at
  /// `ghost_places`.
  void extend(const Halo& more, const Array<Index>& sent_places, const Array<Index>& ghost_places);
  void clear();

  [[nodiscard]] bool empty() const { return sent().empty() && ghosts().empty(); }
  /// The positions of all that is sent, some perhaps more than once.
  [[nodiscard]] const Array<Index>& sent() const { return out_.positions; }
  [[nodiscard]] const Array<Index>& ghosts() const { return in_.positions; }

  /// `adjust(Span<T>)` may change the copies that are about to go, which are in the plan's order.
  template <class T, class Adjust>
  void start(const Array<T>& values, const Adjust& adjust) {
    static_assert(sizeof(T) <= largest_item);
    const Span<T> packed = as<T>(next_outbox());
    for_each(device_, sent().size(), Gather<T>{values.read(), sent().read(), packed});
    adjust(packed);
    post(sizeof(T));
    is_packed_ = true;
  }

  /// `finish` may get another array.
  template <class T>
  void start_packed(const Array<T>& values) {
    start(values, [](Span<T> /*packed*/) {});
  }

  /// `finish` must get the same array, with the values that are sent unchanged.
  template <class T>
  void start(const Array<T>& values) {
    if (has_peers()) start_packed(values);
  }

  template <class T>
  void finish(Array<T>& values) {
    if (!std::exchange(is_packed_, false)) {
      return for_each(device_, ghosts().size(),
                      CopyWithin<T>{sent().read(), ghosts().read(), values.write()});
    }
    const Span<T> arrived = as<T>(await(sizeof(T)));
    for_each(device_, ghosts().size(), Scatter<T>{arrived, ghosts().read(), values.write()});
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

  /// What goes out, or what comes in: one rank's elements after another's.
  struct Direction {
    std::vector<std::uint64_t> counts;  ///< for each rank
    Array<Index> positions;
    std::vector<Peer> others;  ///< those with any
    Peer self{};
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
  [[nodiscard]] bool has_peers() const { return !in_.others.empty() || !out_.others.empty(); }
  void merge(Direction& direction, const Direction& more, const Array<Index>& places);
  void fit_buffers();
  Span<Slot> next_outbox();
  void post(std::size_t item_bytes);
  /// Returns where the ghosts' values are.
  Span<Slot> await(std::size_t item_bytes);

  Device& device_;
  Communicator ranks_;
  bool staged_;  ///< whether a GPU's messages pass through host memory
  Direction out_;
  Direction in_;
  std::array<Outbox, 2> outboxes_;
  std::size_t turn_ = 0;
  bool is_packed_ = false;  ///< a rank's own images can do without
  Array<Slot> inbox_;
  StagingBuffer inbox_staging_;
  Messages arriving_;
};

}  // namespace scree
