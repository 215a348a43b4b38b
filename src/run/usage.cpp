#include "src/run/usage.hpp"

#include "src/results/state_hash.hpp"
#include "src/run/device_choice.hpp"
#include "src/setup/memory.hpp"

namespace scree {
namespace {

/// The time, memory and communication that one rank has used, or, once combined, the whole job.
struct Usage {
  Seconds seconds;
  std::uint64_t bytes = 0;
  std::uint64_t gpu_bytes = 0;
  Traffic traffic;
  Traffic busiest;
  double min_grain_radius = infinity;
};

Usage combine(const Usage& a, const Usage& b) {
  Usage both{.bytes = a.bytes + b.bytes, .gpu_bytes = a.gpu_bytes + b.gpu_bytes};
  for (const auto phase : {&Seconds::total, &Seconds::setup, &Seconds::detect, &Seconds::solve,
                           &Seconds::exchange, &Seconds::output}) {
    both.seconds.*phase = max(a.seconds.*phase, b.seconds.*phase);
  }
  for (const auto count :
       {&Traffic::messages, &Traffic::bytes, &Traffic::exchanges, &Traffic::collectives,
        &Traffic::overlapped, &Traffic::neighbours, &Traffic::launches, &Traffic::host_waits}) {
    both.traffic.*count = a.traffic.*count + b.traffic.*count;
    both.busiest.*count = max(a.busiest.*count, b.busiest.*count);
  }
  both.min_grain_radius = min(a.min_grain_radius, b.min_grain_radius);
  return both;
}

double smallest_radius(std::span<const Grain> grains) {
  double smallest = infinity;
  for (const Grain& grain : grains) smallest = min(smallest, grain.radius);
  return smallest;
}

}  // namespace

Summary summarise(const RankContext& context, const Simulation& simulation, const HostGrains& own) {
  const PhaseClock& clock = context.clock;
  Device& device = context.device;
  Traffic own_traffic = traffic();
  if (device.is_gpu()) {
    own_traffic.launches = device.gpu().counts.launches;
    own_traffic.host_waits = device.gpu().counts.idle_waits;
  }
  const std::uint64_t hash = state_hash(own.all(), simulation.report(), context.ranks);
  const std::vector<Usage> each = context.ranks.all_gather(Usage{
      {clock.total_seconds(), clock.seconds(Phase::setup), clock.seconds(Phase::detect),
       clock.seconds(Phase::solve), clock.seconds(Phase::exchange), clock.seconds(Phase::output)},
      peak_resident_bytes(),
      device.is_gpu() ? device.peak_bytes() : 0,
      own_traffic,
      own_traffic,
      smallest_radius(own.all())});
  Usage usage;
  std::vector<Seconds> rank_seconds;
  for (const Usage& of_rank : each) {
    usage = combine(usage, of_rank);
    rank_seconds.push_back(of_rank.seconds);
  }
  return {.state_hash = hash,
          .asleep = simulation.sleep().grain_count(),
          .min_grain_radius = usage.min_grain_radius,
          .tally = simulation.tally(),
          .seconds = usage.seconds,
          .rank_seconds = std::move(rank_seconds),
          .peak_bytes = usage.bytes,
          .peak_gpu_bytes = usage.gpu_bytes,
          .balance = simulation.balance(),
          .traffic = usage.traffic,
          .busiest_traffic = usage.busiest,
          .ranks = context.ranks.size(),
          .threads = device.threads().size(),
          .device = device_name(device),
          .transport = transport_name(device, context.transport, context.ranks.size())};
}

}  // namespace scree
