// The contacts of another set that take part in a round of impacts.
#pragma once

#include "kernels/impact/impact.hpp"
#include "kernels/impact/round.hpp"
#include "kernels/solve/contact_set.hpp"

namespace scree {

class ImpactSet final : public ContactSet {
 public:
  /// `all` must outlive it.
  ImpactSet(Device& device, const ContactSet& all) : ContactSet(device, all), all_(all) {}

  /// Resets the counts of impacts. Call it once `all` is prepared for a step.
  void begin_step();
  /// Flags the contacts of the next round, and raises `fastest` to the bits of their largest speed.
  void find(const SolverInput& input, const VelocityJumps& jumps, Span<const float> remainders,
            Span<std::uint32_t> fastest);
  ContactEnds choose() override;
  void fill(const SolverInput& input, const ContactArrays& arrays) const override;

  /// Applies restitution: see ExpandImpulses.
  void expand();
  /// Notes the times of impact, and appends `share` × each impulse to `impacts`. Some entries are
  /// padding, with no impulse. `rows` are the velocity changes due to the unscaled impulses.
  void end_round(const SolverInput& input, Span<const Member> members, Span<const Row> rows,
                 float share, Span<float> remainders, Array<Impact>& impacts);

 private:
  const ContactSet& all_;
  VelocityJumps jumps_;
  Flags hits_;
  Array<Index> chosen_;
};

struct RecordImpacts {
  ContactArrays arrays;
  SolverBodies bodies;
  Span<const Member> members;
  Span<const Row> rows;
  bool has_friction;
  float share;
  Span<Impact> impacts;

  SCREE_INLINE void operator()(Index slot) const {
    const Pair pair = arrays.slots.pair(slot);
    const float counted = arrays.slots.is_first_copy(members, slot) ? share : 0;
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      const LeverArms<float> levers = arrays.levers_of(i);
      const Vec3f impulse = arrays.impulses.get(i).impulse * counted;
      impacts[i] = {end_at(pair.a, levers.a), end_at(pair.b, levers.b),
                    arrays.constraints.get(i).normal, impulse, wear_terms_at(slot, i, impulse)};
    }
  }

 private:
  /// Only the compression takes energy from the approach. It has 1 ÷ (1 + e) of the impulse.
  [[nodiscard]] SCREE_INLINE WearTerms wear_terms_at(Index slot, Index i,
                                                     const Vec3f& impulse) const {
    if (impulse == Vec3f{}) return {};
    const Constraint<float> contact = arrays.constraints.get(i);
    const Vec3f change =
        arrays.velocity(i, contact.normal, RowAccess<float>::both(rows, arrays.slots, slot));
    const Vec3d normal = to_double(contact.normal);
    const double approach =
        dot(contact.bias, contact.normal) / (2 * (1 + arrays.restitutions.get(i).value));
    const Vec3d slip = tangential_part(to_double(contact.bias + change * (share / 2)), normal);
    return WearTerms::of(normal, to_double(impulse), slip + normal * approach,
                         has_friction ? contact.friction : 0);
  }

  [[nodiscard]] SCREE_INLINE Impact::End end_at(Index row, const Vec3f& lever) const {
    if (!bodies.is_grain(row)) return {bodies.body(row).group, bodies.body(row).centre, lever};
    const auto radius = static_cast<float>(bodies.radius(row));
    return {members[row].id, bodies.spheres[row].centre, lever * radius, radius};
  }
};

struct ScaleImpactImpulses {
  float factor;
  Span<Impact> impacts;

  SCREE_INLINE void operator()(Index i) const { impacts[i].impulse = impacts[i].impulse * factor; }
};

struct FlagLoadedImpacts {
  Span<const Impact> impacts;
  Span<std::uint8_t> flags;

  SCREE_INLINE void operator()(Index i) const { flags[i] = impacts[i].impulse == Vec3f{} ? 0 : 1; }
};

}  // namespace scree
