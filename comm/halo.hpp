// Copies values from the bodies that a rank owns to their ghosts on other ranks.
#pragma once

#include <memory>
#include <vector>

#include "comm/transport.hpp"
#include "kernels/device/primitives.hpp"

namespace scree {

/// A halo exchange: a plan that is made once and used often to pack, send and unpack. The members
/// that exchange values are collective.
class Halo {
 public:
  Halo(Device& device, const Communicator& ranks, const Transport& transport);

  /// How many elements go to a rank, or come from it. With periodic images, that may be this rank.
  struct PeerCount {
    int rank;
    Index count;
  };

  /// Sets the plan. `going` and `arriving` are in the order of the ranks, and so are the
  /// `positions` of what is sent. The ghosts that arrive are stored from `first_ghost` on.
  void plan(const std::vector<PeerCount>& going, Array<Index> positions,
            const std::vector<PeerCount>& arriving, Index first_ghost);
  /// Merges in the plan of `more`. `sent_places` and `ghost_places` map its positions to this
  /// plan's.
  void extend(const Halo& more, const Array<Index>& sent_places, const Array<Index>& ghost_places);
  void clear();

  [[nodiscard]] bool empty() const { return sent().empty() && ghosts().empty(); }
  /// The positions of all that is sent, some perhaps more than once.
  [[nodiscard]] const Array<Index>& sent() const { return out_.positions; }
  [[nodiscard]] const Array<Index>& ghosts() const { return in_.positions; }

  // An exchange is `start`, work that does not depend on it, perhaps `post`, and `finish`: see
  // Channel. Each value is converted to the type `Wire` for the transfer.

  /// Starts an exchange. `pack(Span<Wire>)` must queue the work that fills the send buffer, in the
  /// plan's order.
  template <class Wire, class Pack>
  void send(const Pack& pack) {
    outbox_ = channel_->outbox(sizeof(Wire) * sent().size());
    pack(Span<Wire>{reinterpret_cast<Wire*>(outbox_), sent().size()});
    if (has_peers()) channel_->start(out_.routes, in_.routes, sizeof(Wire));
  }
  /// Finishes a `send`, and returns the values that arrived, in the order of the `ghosts`.
  template <class Wire>
  [[nodiscard]] Span<const Wire> receive() {
    return {reinterpret_cast<const Wire*>(await(sizeof(Wire))), ghosts().size()};
  }

  /// Starts an exchange and always packs the values, so `finish` may be given another array.
  template <class T, class Wire = T>
  void start_packed(const Array<T>& values) {
    send<Wire>([&](Span<Wire> packed) {
      for_each(device_, packed.size, Gather<T, Wire>{values.read(), sent().read(), packed});
    });
    is_packed_ = true;
  }

  /// Starts an exchange. `finish` must be given the same array, with the sent values unchanged.
  template <class T, class Wire = T>
  void start(const Array<T>& values) {
    if (has_peers()) start_packed<T, Wire>(values);
  }

  void post() { channel_->post(); }

  template <class T, class Wire = T>
  void finish(Array<T>& values) {
    if (!std::exchange(is_packed_, false)) {
      return for_each(device_, ghosts().size(),
                      CopyWithin<T>{sent().read(), ghosts().read(), values.write()});
    }
    const Span<const Wire> arrived = receive<Wire>();
    for_each(device_, arrived.size, Scatter<T, Wire>{arrived, ghosts().read(), values.write()});
  }

  template <class T>
  void exchange(Array<T>& values) {
    start(values);
    finish(values);
  }

 private:
  /// The send side or the receive side of the plan, with the elements grouped by rank.
  struct Direction {
    std::vector<std::uint64_t> counts;  ///< for each rank
    Array<Index> positions;
    Routes routes;  ///< the other ranks' ranges in the buffer
    Routes::Peer self{};
  };

  [[nodiscard]] bool has_peers() const {
    return !in_.routes.peers.empty() || !out_.routes.peers.empty();
  }
  void merge(Direction& direction, const Direction& more, const Array<Index>& places);
  void find_routes();
  /// Waits for the exchange, and returns the buffer with the ghosts' values.
  const std::byte* await(std::size_t item_bytes);

  Device& device_;
  Communicator ranks_;
  std::unique_ptr<Channel> channel_;
  Direction out_;
  Direction in_;
  std::byte* outbox_ = nullptr;
  bool is_packed_ = false;  ///< packing is skipped if all ghosts are this rank's own images
};

}  // namespace scree
