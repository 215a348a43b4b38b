#include "kernels/solve/cpu_schedule.hpp"

#include "kernels/failure.hpp"

namespace scree {
namespace {

/// Cuts the spheres into runs in which those of `zone` have about equally many contacts. A thread
/// is only worth waking, and its cut contacts worth copying, for a good many.
std::vector<Share> divide(const Contacts& contacts, Zone zone, int threads) {
  constexpr std::uint64_t least_work = 4000;
  const Index count = contacts.sphere_count();
  if (threads == 1) return {{0, count}};
  const auto work_of = [zones = contacts.zones.read(), degrees = contacts.degrees.read(),
                        zone](Index i) { return zones[i] == zone ? degrees[i] + 1 : 0; };
  std::uint64_t total = 0;
  for (Index i = 0; i < count; ++i) total += work_of(i);
  const auto parts = clamp<std::uint64_t>(total / least_work, 1, threads);

  std::vector<Share> shares;
  std::uint64_t done = 0;
  Index next = 0;
  for (std::uint64_t part = 1; part <= parts; ++part) {
    const Index first = next;
    while (done < total * part / parts) done += work_of(next++);
    shares.push_back({first, next});
  }
  return shares;
}

}  // namespace

CpuSchedule::CpuSchedule(Device& device, const Problem& problem, const Contacts& contacts)
    : device_(device),
      row_count_(contacts.row_count()),
      touch_impulses_(device, contacts.touches.size()) {
  const int threads = device.threads().size();
  std::vector<Share> shares = divide(contacts, Zone::border, threads);
  border_parts_ = static_cast<int>(shares.size());
  if (contacts.has_interior) {
    for (const Share& share : divide(contacts, Zone::interior, threads)) shares.push_back(share);
  }
  const Index last_row = waste_row(static_cast<int>(shares.size()));
  if (RowPlace::of(last_row).row() != last_row)
    throw RunError("one rank has more grains and touches than it can index; use more ranks");
  parts_.resize(shares.size());
  in_both_zones([&](int part) {
    const Zone zone = part < border_parts_ ? Zone::border : Zone::interior;
    parts_[part] =
        CpuPart(device, problem, contacts, {zone, shares[part], part == 0, waste_row(part)});
  });
}

Index CpuSchedule::waste_row(int part) const {
  constexpr Index rows_apart = 8;  // so that no two threads write to the same cache line
  return row_count_ + rows_apart * (part + 1);
}

void CpuSchedule::in_zone(Zone zone, const std::function<void(int)>& work) {
  const int first = zone == Zone::border ? 0 : border_parts_;
  const int count = zone == Zone::border ? border_parts_ : static_cast<int>(parts_.size()) - first;
  if (count == 1) work(first);
  if (count <= 1) return;
  device_.threads().run([&](int thread) {
    if (thread < count) work(first + thread);
  });
}

void CpuSchedule::in_both_zones(const std::function<void(int)>& work) {
  in_zone(Zone::border, work);
  in_zone(Zone::interior, work);
}

void CpuSchedule::load_impulses(const Array<Vec3f>& impulses) {
  // These come into being only now, when the spheres have been freed.
  const Index with_waste = waste_row(static_cast<int>(parts_.size()));
  rows_before_ = Array<Row>::zeros(device_, with_waste);
  rows_after_ = Array<Row>::zeros(device_, with_waste);
  in_both_zones([&](int part) { parts_[part].load_impulses(impulses.read()); });
}

void CpuSchedule::store_impulses(Array<Vec3f>& impulses) {
  in_both_zones(
      [&](int part) { parts_[part].store_impulses(impulses.write(), touch_impulses_.write()); });
}

void CpuSchedule::sweep_zone(Zone zone, const Sweep& sweep) {
  in_zone(zone, [&](int part) {
    atomic_max(residual_bits_, parts_[part].sweep(sweep, rows_before_.read(), rows_after_.write(),
                                                  touch_impulses_.write()));
  });
}

void CpuSchedule::sweep_border(const Sweep& sweep) {
  if (sweep.action == Sweep::Action::measure) residual_bits_ = 0;
  rows_before_.swap(rows_after_);
  sweep_zone(Zone::border, sweep);
}

void CpuSchedule::sweep_interior(const Sweep& sweep) { sweep_zone(Zone::interior, sweep); }

bool CpuSchedule::begin_push(const Push& push) {
  Index needed = 0;
  in_both_zones([&](int part) {
    atomic_max(needed, parts_[part].begin_push(push, rows_after_.read()) ? 1 : 0);
  });
  rows_after_.clear();
  return needed != 0;
}

}  // namespace scree
