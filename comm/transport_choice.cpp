#include "comm/transport_choice.hpp"

#include <functional>

#include "comm/messages.hpp"
#include "kernels/failure.hpp"

namespace scree {
namespace {

using Kind = Transport::Kind;

/// Thrown if a transport is not available on this machine, which is not a fault.
struct NotOffered {
  std::string why;
};

/// Collective. If NCCL throws on any rank, all throw a Failure.
void on_all_ranks(const Communicator& ranks, const std::function<void()>& work) {
  ranks.together([&] {
    try {
      work();
    } catch (const std::runtime_error& error) {
      throw RunError(error.what());
    }
  });
}

Transport set_up_nccl(Device& device, const Communicator& ranks, bool is_any_gpu_shared) {
  if (is_any_gpu_shared) throw NotOffered{"NCCL needs a GPU of its own for each rank"};
  std::shared_ptr<NcclLink> link;
  try {
    on_all_ranks(ranks, [&] { link = device.gpu().load_nccl(); });
  } catch (const Failure& failure) {
    throw NotOffered{failure.what()};
  }
  std::vector<NcclLink::Address> address;
  on_all_ranks(ranks, [&] {
    if (ranks.is_root()) address.push_back(link->make_address());
  });
  address = ranks.concatenate(address);
  on_all_ranks(ranks, [&] { link->join(address.front(), ranks.rank(), ranks.size()); });
  return Transport(link);
}

Transport set_up(Kind kind, Device& device, const Communicator& ranks, bool is_any_gpu_shared) {
  if (kind == Kind::nccl) return set_up_nccl(device, ranks, is_any_gpu_shared);
  // An MPI that is not CUDA-aware would crash on a GPU's memory, so it is not tried.
  if (kind == Kind::cuda_aware && ranks.min(mpi_is_cuda_aware() ? 1 : 0) == 0)
    throw NotOffered{
        "this MPI does not say that it is CUDA-aware. If it is, set "
        "SCREE_CUDA_AWARE_MPI=1"};
  return Transport(kind);
}

std::vector<std::uint64_t> known_words(Index count, std::uint64_t seed) {
  std::vector<std::uint64_t> words(count);
  for (Index i = 0; i < count; ++i) words[i] = seed * 0x9e3779b97f4a7c15U * (i + 1);
  return words;
}

/// NCCL connects two ranks at their first message, and so may fail only here.
void start_or_fail(const Communicator& ranks, const std::function<void()>& start) {
  std::string fault;
  try {
    start();
  } catch (const std::runtime_error& error) {
    fault = error.what();
  }
  const std::uint64_t failures = ranks.sum(fault.empty() ? 0 : 1);
  if (failures == static_cast<std::uint64_t>(ranks.size())) throw RunError(fault);
  // The other ranks' streams now wait for this one for ever.
  if (!fault.empty()) ranks.abort(std::runtime_error(fault + ". Try --transport staged"));
}

/// Tests a transport. It passes a short message and a long one round a ring, since libraries send
/// those by different protocols, and takes a sum. Throws a Failure if any arrives changed.
void try_out(const Transport& transport, Device& device, const Communicator& ranks) {
  const std::unique_ptr<Channel> channel = transport.open(device, ranks);
  const std::uint64_t size = ranks.size();
  bool is_sound = true;
  const auto pass = [&](Index count, std::uint64_t expected, const std::function<void()>& start) {
    std::vector<std::uint64_t> words = known_words(count, ranks.rank() + 1);
    const std::size_t bytes = sizeof(std::uint64_t) * count;
    device.upload(channel->outbox(bytes), words.data(), bytes);
    start_or_fail(ranks, start);
    device.download(words.data(), channel->finish(), bytes);
    is_sound = is_sound && words == known_words(count, expected);
  };
  const int next = (ranks.rank() + 1) % ranks.size();
  const int last = (ranks.rank() + ranks.size() - 1) % ranks.size();
  for (const Index count : {3U, 1U << 15U}) {
    const Routes out{{{next, 0, count}}, count};
    const Routes in{{{last, 0, count}}, count};
    pass(count, last + 1, [&] { channel->start(out, in, sizeof(std::uint64_t)); });
  }
  pass(7, size * (size + 1) / 2, [&] { channel->start_sum(7); });
  if (ranks.min(is_sound ? 1 : 0) == 0) throw RunError("known bytes arrived changed");
}

}  // namespace

TransportChoice choose_transport(std::string_view wish, Device& device, const Communicator& ranks,
                                 bool is_any_gpu_shared) {
  TransportChoice choice;
  std::string why;
  for (const Kind kind : {Kind::nccl, Kind::cuda_aware, Kind::staged}) {
    const std::string name(name_of(kind));
    if (wish != "auto" && wish != name) continue;
    try {
      choice.transport = set_up(kind, device, ranks, is_any_gpu_shared);
      try_out(choice.transport, device, ranks);
      return choice;
    } catch (const NotOffered& absent) {
      why = absent.why;
    } catch (const Failure& failure) {
      why = "the transport " + name + " failed its test: " + failure.what();
      choice.faults.push_back(why);
      choice.transport.close();
    }
  }
  throw InputError("--transport " + std::string(wish), why);
}

}  // namespace scree
