// How the values that kernels pack get from one rank's device to another's.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "comm/communicator.hpp"
#include "kernels/device/device.hpp"

namespace scree {

/// Which items of a buffer go to which ranks, or come from them.
struct Routes {
  struct Peer {
    int rank;
    Index first;
    Index count;
  };

  std::vector<Peer> peers;
  Index size = 0;  ///< the items in the buffer, which may include some for no peer

  [[nodiscard]] std::vector<PeerBuffer> peer_buffers(std::byte* buffer,
                                                     std::size_t item_bytes) const;
};

/// Carries one exchange or sum at a time. A caller queues kernels that fill the `outbox`, calls
/// `start`, queues work that does not depend on the exchange, and calls `post` and `finish`. All of
/// these use the current stream, and all ranks make the same exchanges in the same order.
class Channel {
 public:
  virtual ~Channel() = default;

  /// The send buffer, on the device and with at least `bytes` bytes.
  [[nodiscard]] virtual std::byte* outbox(std::size_t bytes) = 0;
  /// Starts an exchange. The routes must stay as they are until `finish`.
  virtual void start(const Routes& out, const Routes& in, std::size_t item_bytes) = 0;
  /// Collective. Starts a sum of the outbox's first `words` 64-bit words over all ranks, modulo
  /// 2⁶⁴.
  virtual void start_sum(Index words) = 0;
  /// If the host has to send what a GPU has packed, it waits for the packing here and posts the
  /// messages. `finish` would do so too, but several channels should all be posted first.
  virtual void post() {}
  /// Returns the receive buffer on the device, which is ready for the kernels that are queued next.
  virtual std::byte* finish() = 0;
};

/// A way to move data between the ranks' devices. It opens Channels.
class Transport {
 public:
  enum class Kind : std::uint8_t {
    staged,      ///< MPI, through pinned memory if the device is a GPU
    cuda_aware,  ///< MPI, which is handed the GPU's memory
    nccl,
  };

  explicit Transport(Kind kind = Kind::staged) : kind_(kind) {}
  /// An NCCL transport. All ranks must have joined the link.
  explicit Transport(std::shared_ptr<NcclLink> link) : kind_(Kind::nccl), link_(std::move(link)) {}

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] std::unique_ptr<Channel> open(Device& device, const Communicator& ranks) const;
  /// Collective. Call it after the last exchange of its channels.
  void close() const {
    if (link_) link_->close();
  }

 private:
  Kind kind_;
  std::shared_ptr<NcclLink> link_;
};

/// The transport's name, as `--transport` spells it.
std::string_view name_of(Transport::Kind kind);

}  // namespace scree
