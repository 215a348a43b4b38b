#include "comm/transport.hpp"

#include <array>
#include <exception>

#include "comm/messages.hpp"
#include "comm/traffic.hpp"
#include "kernels/device/streams.hpp"

namespace scree {
namespace {

void count_exchange(const Routes& out, std::size_t item_bytes) {
  ++traffic().exchanges;
  traffic().neighbours = max<std::uint64_t>(traffic().neighbours, out.peers.size());
  traffic().messages += out.peers.size();
  for (const Routes::Peer& peer : out.peers) traffic().bytes += item_bytes * peer.count;
}

/// MPI knows nothing of streams, so the host waits until the outbox is packed, and then sends it.
class MpiChannel final : public Channel {
 public:
  MpiChannel(Device& device, const Communicator& ranks, bool is_cuda_aware)
      : device_(device),
        is_cuda_aware_(is_cuda_aware),
        outboxes_{Outbox(ranks), Outbox(ranks)},
        arriving_(ranks) {}
  ~MpiChannel() override {
    // After an error on this rank alone, the others may never receive its messages, so do not wait.
    if (std::uncaught_exceptions() > 0 || !is_mpi_running()) return;
    for (Outbox& outbox : outboxes_) outbox.messages.wait();
  }
  MpiChannel(const MpiChannel&) = delete;
  MpiChannel& operator=(const MpiChannel&) = delete;

  std::byte* outbox(std::size_t bytes) override {
    turn_ = 1 - turn_;
    outboxes_[turn_].messages.wait();
    return outboxes_[turn_].on_device.with_room_for(device_, bytes);
  }

  void start(const Routes& out, const Routes& in, std::size_t item_bytes) override {
    count_exchange(out, item_bytes);
    Outbox& outbox = outboxes_[turn_];
    std::byte* from = outbox.on_device.data();
    std::byte* to = inbox_.with_room_for(device_, item_bytes * in.size);
    staged_bytes_ = 0;
    if (device_.is_gpu() && !is_cuda_aware_) {
      from = stage(outbox.staged, item_bytes * out.size);
      staged_bytes_ = item_bytes * in.size;
      to = staged_inbox_.with_room_for(device_, staged_bytes_);
    }
    out_ = out.peer_buffers(from, item_bytes);
    in_ = in.peer_buffers(to, item_bytes);
    words_ = {};
    end_packing();
  }

  /// Few MPIs can reduce a GPU's memory without blocking, so a sum is always staged.
  void start_sum(Index words) override {
    staged_bytes_ = sizeof(std::uint64_t) * words;
    inbox_.with_room_for(device_, staged_bytes_);
    words_ = {reinterpret_cast<std::uint64_t*>(stage(staged_inbox_, staged_bytes_)), words};
    out_.clear();
    in_.clear();
    end_packing();
  }

  void post() override {
    if (std::exchange(is_posted_, true)) return;
    // Once the outbox is packed, the last exchange's inbox has been unpacked too.
    packed_.wait();
    for (const auto& [rank, bytes] : in_) arriving_.receive(rank, bytes);
    for (const auto& [rank, bytes] : out_) outboxes_[turn_].messages.send(rank, bytes);
    if (!words_.empty()) arriving_.sum(words_);
  }

  std::byte* finish() override {
    post();
    arriving_.wait();
    // MPI may make progress on a long message only while its sender is inside MPI too. The host of
    // a GPU has the time to wait there.
    if (device_.is_gpu()) outboxes_[turn_].messages.wait();
    device_.copy_within(inbox_.data(), staged_inbox_.data(), staged_bytes_);
    return inbox_.data();
  }

 private:
  /// A send buffer. Two are used in turn, so that a rank need not wait for a slower one to receive
  /// its last message.
  struct Outbox {
    explicit Outbox(const Communicator& ranks) : messages(ranks) {}

    Buffer<MemoryKind::fixed> on_device;
    Buffer<MemoryKind::pinned> staged;
    Messages messages;
  };

  std::byte* stage(Buffer<MemoryKind::pinned>& buffer, std::size_t bytes) {
    std::byte* staged = buffer.with_room_for(device_, bytes);
    device_.copy_within(staged, outboxes_[turn_].on_device.data(), bytes);
    return staged;
  }

  void end_packing() {
    packed_.record(device_);
    is_posted_ = false;
    if (!device_.is_gpu()) post();
  }

  Device& device_;
  bool is_cuda_aware_;
  std::array<Outbox, 2> outboxes_;
  std::size_t turn_ = 0;
  Buffer<MemoryKind::fixed> inbox_;
  Buffer<MemoryKind::pinned> staged_inbox_;
  Messages arriving_;
  Event packed_;

  // The buffers of the current exchange or sum.
  std::vector<PeerBuffer> out_;
  std::vector<PeerBuffer> in_;
  std::span<std::uint64_t> words_;
  std::size_t staged_bytes_ = 0;  ///< the bytes that arrive in host memory
  bool is_posted_ = true;
};

class NcclChannel final : public Channel {
 public:
  NcclChannel(Device& device, std::shared_ptr<NcclLink> link)
      : device_(device), link_(std::move(link)) {}

  std::byte* outbox(std::size_t bytes) override { return outbox_.with_room_for(device_, bytes); }

  void start(const Routes& out, const Routes& in, std::size_t item_bytes) override {
    count_exchange(out, item_bytes);
    arrived_ = inbox_.with_room_for(device_, item_bytes * in.size);
    link_->exchange(out.peer_buffers(outbox_.data(), item_bytes),
                    in.peer_buffers(arrived_, item_bytes));
  }

  void start_sum(Index words) override {
    ++traffic().collectives;
    ++traffic().overlapped;
    arrived_ = outbox_.data();
    link_->sum({reinterpret_cast<std::uint64_t*>(arrived_), words});
  }

  std::byte* finish() override { return arrived_; }

 private:
  Device& device_;
  std::shared_ptr<NcclLink> link_;
  Buffer<MemoryKind::fixed> outbox_;
  Buffer<MemoryKind::fixed> inbox_;
  std::byte* arrived_ = nullptr;
};

}  // namespace

std::vector<PeerBuffer> Routes::peer_buffers(std::byte* buffer, std::size_t item_bytes) const {
  std::vector<PeerBuffer> peer_buffers;
  peer_buffers.reserve(peers.size());
  for (const Peer& peer : peers)
    peer_buffers.push_back(
        {peer.rank, {buffer + item_bytes * peer.first, item_bytes * peer.count}});
  return peer_buffers;
}

std::unique_ptr<Channel> Transport::open(Device& device, const Communicator& ranks) const {
  if (kind_ == Kind::nccl) return std::make_unique<NcclChannel>(device, link_);
  return std::make_unique<MpiChannel>(device, ranks, kind_ == Kind::cuda_aware);
}

std::string_view name_of(Transport::Kind kind) {
  constexpr std::array names{"staged", "cuda-aware", "nccl"};
  return names[static_cast<std::size_t>(kind)];
}

}  // namespace scree
