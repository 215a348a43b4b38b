#include "kernels/impact/striking_set.hpp"

namespace scree {

void StrikingSet::begin_step() { hits_.reset_to_zeros(device(), all_.ends().pairs.size); }

void StrikingSet::find(const SolverInput& input, const Kinks& kinks, Span<const float> remainders,
                       Span<std::uint32_t> fastest) {
  kinks_ = kinks;
  for_each_lane(
      device(), all_.slot_count(),
      FindImpacts{input.passes.stabilisation, input.passes.least_impact_speed, kinks, all_.arrays(),
                  remainders, all_.wrenches().impulses, hits_.write(), fastest});
}

ContactEnds StrikingSet::choose() {
  select(device(), hits_, chosen_, Hits::chattering, UINT8_MAX);
  ContactEnds ends = all_.ends();
  ends.chosen = chosen_.read();
  return adopt(ends, all_.arrays().manifold_sizes);
}

void StrikingSet::fill(const SolverInput& input, const ContactArrays& arrays) const {
  all_.fill(input, arrays);
  for_each(device(), slot_count(),
           AimImpacts{input.passes.stabilisation, kinks_, arrays, hits_.read()});
}

void StrikingSet::expand() {
  for_each(device(), slot_count() * arrays().points, ExpandImpulses{arrays()});
}

void StrikingSet::end_round(const SolverInput& input, Span<const Member> members,
                            Span<const Row> rows, float share, Span<float> remainders,
                            Array<Impact>& impacts) {
  for_each(device(), slot_count(), NoteImpactTimes{arrays(), remainders});
  for_each(device(), chosen_.size(), CountHits{chosen_.read(), hits_.write()});
  const Index first = impacts.size();
  const Index count = slot_count() * arrays().points;
  impacts.resize(device(), first + count);
  for_each(device(), slot_count(),
           RecordImpacts{arrays(), input.bodies, members, rows, input.rules.has_friction, share,
                         impacts.write().part(first, count)});
}

}  // namespace scree
