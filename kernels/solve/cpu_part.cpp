#include "kernels/solve/cpu_part.hpp"

namespace scree {
namespace {

Vec3f get(const PackedVectors& values, Index lane) {
  return {values[0][lane], values[1][lane], values[2][lane]};
}

void set(PackedVectors& values, Index lane, const Vec3f& value) {
  values[0][lane] = value.x;
  values[1][lane] = value.y;
  values[2][lane] = value.z;
}

/// Fills the lanes after the last contact. With no normal, it never has an impulse.
constexpr PreparedContact padding{{{}, {}, 1, 0}, 0};

}  // namespace

CpuPart::CpuPart(Device& device, const Problem& problem, const Contacts& contacts,
                 const Territory& territory)
    : territory_(territory),
      zones_(contacts.zones.read()),
      inverse_masses_(problem.inverse_masses) {
  list_contacts(contacts);
  const auto pack_count = static_cast<Index>((contacts_.size() + pack_size - 1) / pack_size);
  packs_ = Array<Pack>(device, pack_count);
  overlaps_ = Array<float>(device, pack_count * pack_size);
  redirect_of_pack_.assign(pack_count, no_index);
  furthest_spheres_.resize(pack_count / packs_a_stretch + 1);
  for (Index number = 0; number < pack_count; ++number) fill_pack(problem, number);
}

void CpuPart::list_contacts(const Contacts& contacts) {
  const Share share = territory_.spheres;
  std::size_t most = contacts.pairs.size() - contacts.grain_pair_count;
  for (Index sphere = share.first; sphere < share.last; ++sphere) {
    if (!owns(sphere)) continue;
    if (spheres_.empty() || sphere != spheres_.back().end) spheres_.push_back({sphere, sphere});
    ++spheres_.back().end;
    most += contacts.degrees.read()[sphere];
  }
  contacts_.reserve(most);

  const Span<const Pair> pairs = contacts.pairs.read();
  const Index end = spheres_.empty() ? 0 : contacts.first_pairs.read()[spheres_.back().end];
  for (Index contact = 0; contact < end; ++contact) {
    if (owns(pairs[contact].a) || owns(pairs[contact].b)) contacts_.push_back(contact);
  }
  if (!territory_.has_shared_pairs) return;
  for (Index contact = contacts.grain_pair_count; contact < pairs.size; ++contact) {
    contacts_.push_back(contact);
  }
}

void CpuPart::fill_pack(const Problem& problem, Index number) {
  const auto is_free_touch = [&](Index row) {
    return row >= zones_.size && problem.bodies[problem.touches[row - zones_.size].body].is_free;
  };
  Pack& pack = packs_.write()[number];
  PackEnds targets;
  bool redirected = false;
  for (Index lane = 0; lane < pack_size; ++lane) {
    const Index slot = number * pack_size + lane;
    const bool used = slot < contacts_.size();
    const Pair pair = problem.pairs[used ? contacts_[slot] : contacts_.back()];
    const PreparedContact contact = used ? problem.prepare(contacts_[slot]) : padding;
    pack.ends.a[lane] = RowPlace::of(pair.a);
    pack.ends.b[lane] = RowPlace::of(pair.b);
    Index& furthest = furthest_spheres_[number / packs_a_stretch];
    furthest = max(furthest, pair.b < zones_.size ? pair.b : pair.a);
    set(pack.normal, lane, contact.constraint.normal);
    set(pack.bias, lane, contact.constraint.bias);
    pack.step[lane] = contact.constraint.step;
    pack.friction[lane] = contact.constraint.friction;
    overlaps_.write()[slot] = contact.overlap;

    const Index a = used && owns(pair.a) ? pair.a : territory_.waste_row;
    const Index b = used && owns(pair.b) ? pair.b : territory_.waste_row;
    targets.a[lane] = RowPlace::of(a);
    targets.b[lane] = RowPlace::of(b);
    redirected = redirected || a != pair.a || b != pair.b;
    if (!used || pair.b < zones_.size) continue;
    touch_slots_.push_back(slot);
    if (is_free_touch(pair.a) || is_free_touch(pair.b)) free_slots_.push_back(slot);
  }
  if (!redirected) return;
  redirect_of_pack_[number] = static_cast<Index>(redirects_.size());
  redirects_.push_back(targets);
}

void CpuPart::load_impulses(Span<const Vec3f> impulses) {
  const Span<const Index> contacts = host_span(contacts_);
  for (Index number = 0, slot = 0; number < packs_.size(); ++number) {
    PackedVectors& packed = packs_.write()[number].impulse;
    for (Index lane = 0; lane < pack_size; ++lane, ++slot)
      set(packed, lane, slot < contacts.size ? impulses[contacts[slot]] : Vec3f{});
  }
}

void CpuPart::report_touches(Index slot, Span<Vec3f> touch_impulses) const {
  const Pack& pack = packs_.read()[slot / pack_size];
  const Index lane = slot % pack_size;
  const Index a = pack.ends.a[lane].row();
  const Index b = pack.ends.b[lane].row();
  if (a >= zones_.size) touch_impulses[a - zones_.size] = get(pack.trial, lane);
  if (b >= zones_.size) touch_impulses[b - zones_.size] = -get(pack.trial, lane);
}

void CpuPart::store_impulses(Span<Vec3f> impulses, Span<Vec3f> touch_impulses) const {
  for (Index slot = 0; slot < contacts_.size(); ++slot) {
    const Pack& pack = packs_.read()[slot / pack_size];
    const Index lane = slot % pack_size;
    // Of the two copies of a cut contact, which agree, that of end a is saved.
    const Index a = pack.ends.a[lane].row();
    if (owns(a) || a >= zones_.size || zones_[a] == Zone::ghost)
      impulses[contacts_[slot]] = get(pack.impulse, lane);
  }
  for (const Index slot : touch_slots_) report_touches(slot, touch_impulses);
}

std::uint32_t CpuPart::sweep(const Sweep& sweep, Span<const Row> before, Span<Row> after,
                             Span<Vec3f> touch_impulses) {
  const PartSweep part{.packs = packs_.write(),
                       .redirect_of_pack = host_span(redirect_of_pack_),
                       .redirects = host_span(redirects_),
                       .spheres = host_span(spheres_),
                       .inverse_masses = inverse_masses_,
                       .furthest_spheres = host_span(furthest_spheres_),
                       .rows_before = before,
                       .rows_after = after};
  const std::uint32_t residual_bits = pack_sweeper().sweep(part, sweep);
  for (const Index slot : free_slots_) report_touches(slot, touch_impulses);
  return residual_bits;
}

bool CpuPart::begin_push(const Push& push, Span<const Row> rows) {
  return pack_sweeper().aim_push(packs_.write(), overlaps_.read(), rows, push);
}

}  // namespace scree
