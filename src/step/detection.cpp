#include "src/step/detection.hpp"

#include <algorithm>
#include <bit>

#include "kernels/bonds/bond_cache.hpp"
#include "kernels/contacts/clearance.hpp"
#include "kernels/contacts/refresh.hpp"
#include "kernels/failure.hpp"
#include "src/step/named_pairs.hpp"

namespace scree {
namespace {

/// A contact point with lever arms takes as much memory as this many pairs of spheres.
constexpr std::uint64_t pairs_in_a_point = 4;

}  // namespace

ContactFinder::ContactFinder(const RankContext& context, const NeighbourList& list,
                             std::vector<NamedImpulse> between_named)
    : context_(context),
      list_(list),
      named_memory_(std::move(between_named)),
      of_spheres_(context.device),
      of_shapes_(context.device),
      pair_extremes_(context.device, Extremes::count),
      point_extremes_(context.device, Extremes::count) {}

void ContactFinder::remember(LeavingPairs leaving, GrainStore& store) {
  if (has_cached_all_) return;
  named_memory_.read(context_.device, among_named_, contacts_.shapes.wrenches);
  cache_impulses(context_.device, view(), shape_numbers_.read(), leaving, frozen(), offsets_,
                 store);
  named_memory_.remember(among_named_);
  has_cached_all_ = leaving == LeavingPairs::all;
}

Migrants ContactFinder::copy_out(const GrainStore& store) const {
  Device& device = context_.device;
  GrainStore copy(device, {store.grains.download()});
  Array<Index> offsets;
  cache_impulses(device, view(), shape_numbers_.read(), LeavingPairs::all, frozen(), offsets, copy);
  return copy.copy_out(device);
}

void ContactFinder::copy_named_impulses(const ContactFinder& other) {
  for (Array<Vec3f> WrenchArray::*part : {&WrenchArray::impulses, &WrenchArray::torques}) {
    const Array<Vec3f>& from = other.contacts_.shapes.wrenches.*part;
    if (from.empty()) continue;
    const Index first = other.contacts_.shaped_grain_count;
    (contacts_.shapes.wrenches.*part)
        .upload(contacts_.shaped_grain_count, from.download(first, from.size() - first));
  }
}

void ContactFinder::forget_list() {
  frozen_ = {};
  contacts_.sphere_pairs = {};
  contacts_.sphere_wrenches = {};
  contacts_.bonds = {};
  shape_pairs_ = {};
  clearances_ = {};
  nearness_ = {};
}

void ContactFinder::begin_solve(GrainStore& store) {
  is_before_first_solve_ = false;
  drop_impulse_cache(store);
}

void ContactFinder::drop_impulse_cache(GrainStore& store) {
  if (std::exchange(has_cached_all_, false)) store.cached_impulses = {};
}

void ContactFinder::scale_impulses(float factor) {
  if (factor == 1) return;
  for (WrenchArray* wrenches :
       {&contacts_.sphere_wrenches, &contacts_.walls.wrenches, &contacts_.shapes.wrenches}) {
    for (Array<Vec3f>* each : {&wrenches->impulses, &wrenches->torques})
      for_each(context_.device, each->size(), ScaleVectors{factor, each->write()});
  }
}

void ContactFinder::update(const Interactions& interactions, const NamedBodies& named,
                           GrainStore& store) {
  const Rules& rules = interactions.on_device();
  const Colliders colliders{rules, list_.rows().spheres.read(), list_.orientations().read(),
                            named.on_device()};
  const ImpulseCache cached_impulses{store.extents.read(), store.cached_impulses.read()};
  follow_named(named);
  pair_extremes_.clear();
  point_extremes_.clear();
  named_degrees_.reset_to_zeros(context_.device, colliders.shared.bodies.size);

  // The narrow phase waits for several counts in turn, so it has its own stream. Meanwhile a GPU
  // works on the pairs of spheres.
  points_begun_.order(context_.device, Stream::main, Stream::urgent);
  update_sphere_pairs(rules, cached_impulses);
  const bool fits = update_points(interactions, named, colliders, cached_impulses);
  points_ended_.order(context_.device, Stream::urgent, Stream::main);
  active_spheres_.finish(context_.device, contacts_.sphere_pairs.numbers);
  if (rules.has_bonds()) {
    bonded_.finish(context_.device, contacts_.bonded);
    unbonded_.finish(context_.device, contacts_.unbonded);
  }
  if (!is_before_first_solve_) drop_impulse_cache(store);
  reduce_totals(fits, rules, store.size() - list_.unlisted_count(), named);
}

void ContactFinder::follow_named(const NamedBodies& named) {
  if (std::exchange(named_moves_, named.mechanisms().moves()) == named.mechanisms().moves()) return;
  named_memory_.follow(named, context_);
  shape_numbers_.assign(context_.device, named.shape_numbers());
  // The clearances were measured without the shapes that have arrived.
  clearances_ = {};
  nearness_ = {};
}

bool ContactFinder::update_points(const Interactions& interactions, const NamedBodies& named,
                                  const Colliders& colliders, const ImpulseCache& cached_impulses) {
  const OnStream urgent(context_.device, Stream::urgent);
  flag_near_grains(colliders.rules, named);
  if (!(list_.fits() && find_walls(colliders) && find_shapes(colliders))) return false;
  add_named_contacts(interactions, named);
  index(colliders, cached_impulses, contacts_.walls.points.size(), contacts_.walls);
  index(colliders, cached_impulses, contacts_.shaped_grain_count, contacts_.shapes);
  named_memory_.recall(among_named_, contacts_.shapes.wrenches);
  for (std::size_t i = 0; i < manifolds_.size(); ++i) {
    const auto points = static_cast<std::uint8_t>(1U << i);
    manifolds_[i].start(context_.device, contacts_.shapes.manifold_sizes, contacts_.manifolds[i],
                        points / 2 + 1, points);
  }
  return true;
}

void ContactFinder::flag_active(const Rules& rules, const Array<Pair>& pairs, ActivePairs& active,
                                Wrenches<Vec3f> wrenches, Span<std::uint32_t> extremes,
                                Span<const Bond> bonds) {
  Device& device = context_.device;
  const Vec3f nearest = to_float(rules.periodicity.nearest_range() / rules.step);
  grow(device, active.flags, pairs.size(), ActivePairs::idle);
  for_each_lane(device, pairs.size(),
                FlagActivePairs{pairs.read(), list_.rows().spheres.read(), 1 / rules.step, nearest,
                                active.flags.write(), wrenches, extremes, rules.cell.is_on,
                                to_float(scaled(rules.cell.rate, rules.step)), bonds});
}

void ContactFinder::update_sphere_pairs(const Rules& rules, const ImpulseCache& cached_impulses) {
  const Array<Pair>& pairs = list_.pairs().of_spheres;
  ActivePairs& active = contacts_.sphere_pairs;
  WrenchArray& wrenches = contacts_.sphere_wrenches;
  const Index first_new = is_before_first_solve_ ? 0 : active.flags.size();
  wrenches.resize(context_.device, rules, pairs.size());
  contacts_.bonds.resize(context_.device, rules.has_bonds() ? pairs.size() : 0);
  for_each(
      context_.device, rules.has_bonds() ? pairs.size() - first_new : 0,
      RecallBonds{rules, cached_impulses, list_.rows().members.read(), list_.rows().spheres.read(),
                  pairs.read(), first_new, is_before_first_solve_, contacts_.bonds.write()});
  flag_active(rules, pairs, active, wrenches.write(), pair_extremes_.write(),
              contacts_.bonds.read());
  active_spheres_.start(context_.device, active.flags, active.numbers, ActivePairs::cold,
                        ActivePairs::bonded);
  if (rules.has_bonds()) {
    bonded_.start(context_.device, active.flags, contacts_.bonded, ActivePairs::bonded,
                  ActivePairs::bonded);
    unbonded_.start(context_.device, active.flags, contacts_.unbonded, ActivePairs::cold,
                    ActivePairs::warm);
  }
  for_each(context_.device, pairs.size() - first_new,
           RecallPairs{cached_impulses, list_.rows().members.read(), pairs.read(),
                       active.flags.read(), first_new, wrenches.write()});
}

std::vector<std::uint64_t> ContactFinder::count_own_bonds(Index tables) const {
  Array<std::uint64_t> counts = Array<std::uint64_t>::zeros(context_.device, tables);
  for_each(context_.device, contacts_.sphere_pairs.numbers.size(),
           CountBonds{view(), counts.write()});
  return counts.download();
}

void ContactFinder::flag_near_grains(const Rules& rules, const NamedBodies& named) {
  Device& device = context_.device;
  const Index count = named.on_host().shapes.size > 0 ? list_.row_count() : 0;
  grow(device, clearances_, count, 0.0F);
  grow(device, nearness_, count, Nearness::far);
  for_each(
      device, count,
      FlagNearGrains{rules, named.on_device(), named.reach(), turn_++, list_.rows().spheres.read(),
                     list_.rows().members.read(), clearances_.write(), nearness_.write()});
}

bool ContactFinder::add_named_candidates(const Colliders& colliders, std::uint8_t nearness) {
  Device& device = context_.device;
  select(device, nearness_, near_rows_, nearness, nearness);
  if (near_rows_.empty()) return true;
  offsets_.reset(device, near_rows_.size() + 1);
  ListNamedCandidates list{colliders.rules, colliders.shared, colliders.spheres, near_rows_.read(),
                           offsets_.write()};
  for_each(device, near_rows_.size(), list);
  const std::uint64_t count = counts_to_wide_total(device, offsets_);
  if (count > list_.capacity() / pairs_in_a_point) return false;
  const Index first = candidates_.size();
  candidates_.resize(device, first + static_cast<Index>(count));
  list.candidates = candidates_.write().part(first, candidates_.size() - first);
  for_each(device, list.candidates.size > 0 ? near_rows_.size() : 0, list);
  return true;
}

bool ContactFinder::find_walls(const Colliders& colliders) {
  candidates_.resize(context_.device, 0);
  return add_named_candidates(colliders, Nearness::near_sphere) &&
         of_spheres_.find(colliders, candidates_, 0, list_.capacity() / pairs_in_a_point, offsets_,
                          contacts_.walls.points);
}

bool ContactFinder::find_shapes(const Colliders& colliders) {
  Device& device = context_.device;
  contacts_.shapes.points.resize(device, 0);
  if (colliders.rules.parts.size == 0) return true;
  const Array<Pair>& pairs = list_.pairs().of_shapes;
  flag_active(colliders.rules, pairs, shape_pairs_, {}, {}, {});
  select(device, shape_pairs_.flags, shape_pairs_.numbers, ActivePairs::cold, ActivePairs::warm);
  candidates_.reset(device, shape_pairs_.numbers.size());
  for_each(device, candidates_.size(),
           ListShapeCandidates{pairs.read(), shape_pairs_.numbers.read(),
                               list_.rows().members.read(), candidates_.write()});
  return add_named_candidates(colliders, Nearness::near_shape) &&
         of_shapes_.find(colliders, candidates_, std::bit_ceil(pairs.size()),
                         list_.capacity() / pairs_in_a_point, offsets_, contacts_.shapes.points);
}

void ContactFinder::add_named_contacts(const Interactions& interactions, const NamedBodies& named) {
  among_named_ = find_named_contacts(interactions.on_host(), named.on_host(),
                                     find_named_pairs(interactions, named), list_.row_count());
  Array<ShapeContact>& points = contacts_.shapes.points;
  contacts_.shaped_grain_count = points.size();
  points.resize(context_.device, points.size() + static_cast<Index>(among_named_.size()));
  points.upload(contacts_.shaped_grain_count, among_named_);
}

void ContactFinder::index(const Colliders& colliders, const ImpulseCache& cached_impulses,
                          Index of_grains, PointContacts& list) {
  Device& device = context_.device;
  const Index count = list.points.size();
  list.pairs.reset(device, count);
  list.manifold_sizes.reset(device, count);
  list.wrenches.resize(device, colliders.rules, count);
  for_each(
      device, count,
      IndexPoints{colliders.rules, colliders.spheres, colliders.shared.bodies,
                  colliders.shared.shapes, list.points.read(), list.pairs.write(),
                  list.manifold_sizes.write(), named_degrees_.write(), point_extremes_.write()});
  for_each(device, of_grains,
           RecallPoints{cached_impulses, list_.rows().members.read(), shape_numbers_.read(),
                        list.points.read(), list.wrenches.write()});
}

ContactTotals ContactFinder::own_totals(const Rules& rules, Index grain_count) {
  Device& device = context_.device;
  const ContactView all = view();
  const bool has_copies = !list_.halo().ghosts().empty();
  on_host_.first_copies.start_reduce(device, has_copies ? all.size() : 0, CountFirstCopies{all});
  on_host_.degrees.start(device, named_degrees_.read());
  on_host_.pair_extremes.start(device, pair_extremes_.read());
  on_host_.point_extremes.start(device, point_extremes_.read());
  device.synchronize();

  for (std::size_t i = 0; i < manifolds_.size(); ++i)
    manifolds_[i].finish(device, contacts_.manifolds[i]);
  const auto larger = [&](Index which, double factor) {
    return max(factor * bits_as<float>(on_host_.pair_extremes.all()[which]),
               bits_as<double>(on_host_.point_extremes.all()[which]));
  };
  return {has_copies ? on_host_.first_copies.value().value : all.size(),
          larger(Extremes::overlap, rules.step), root(larger(Extremes::travel, 1)),
          static_cast<double>(grain_count + contacts_.size())};
}

void ContactFinder::reduce_totals(bool fits, const Rules& rules, Index grain_count,
                                  const NamedBodies& named) {
  const Mechanisms& mechanisms = named.mechanisms();
  totals_ = fits ? own_totals(rules, grain_count) : ContactTotals{};
  // Limit rotation even with nothing near: 0.1 rad counts as a travel of a quarter of a diameter.
  for (const NamedBody& body : named.all())
    totals_.max_travel = max(totals_.max_travel, 2.5 * body.turn());
  std::uint64_t overflows = fits ? 0 : 1;
  auto work = static_cast<std::uint64_t>(totals_.most_work);
  std::vector<Index> degrees(mechanisms.all().empty() ? 0 : named_degrees_.size());
  if (fits) std::copy_n(on_host_.degrees.all().begin(), degrees.size(), degrees.begin());
  const std::vector<std::uint64_t> own_claims = mechanisms.claims(degrees);
  std::vector<std::uint64_t> claims = own_claims;
  std::vector<std::uint64_t> all_degrees(degrees.begin(), degrees.end());

  Reduction reduction(context_.ranks);
  for (std::uint64_t* each : {&overflows, &totals_.count, &work}) reduction.sum(*each);
  for (double* each : {&totals_.max_overlap, &totals_.max_travel, &totals_.most_work})
    reduction.max(*each);
  reduction.sum(claims);
  reduction.sum_at(mechanisms.shared().free_bodies, all_degrees);
  context_.exchanging([&] { reduction.run(); });
  if (overflows > 0) {
    throw RunError(
        "there are more contacts than memory can hold: either many grains lie on top of each "
        "other, or they move many diameters in one time.step");
  }
  totals_.mean_work = static_cast<double>(work) / context_.ranks.size();
  std::ranges::copy(all_degrees, degrees.begin());
  named_degrees_.upload(0, degrees);
  assignment_ = mechanisms.assignment(own_claims, claims);
}

}  // namespace scree
