#include "kernels/impact/impact_set.hpp"

namespace scree {

void ImpactSet::begin_step() { hits_.reset_to_zeros(device(), all_.ends().pairs.size); }

void ImpactSet::find(const SolverInput& input, const VelocityJumps& jumps,
                     Span<const float> remainders, Span<std::uint32_t> fastest) {
  jumps_ = jumps;
  for_each_lane(
      device(), all_.slot_count(),
      FindImpacts{input.passes.stabilisation, input.passes.least_impact_speed, jumps, all_.arrays(),
                  remainders, all_.wrenches().impulses, hits_.write(), fastest});
}

ContactEnds ImpactSet::choose() {
  select(device(), hits_, chosen_, Hits::chattering, UINT8_MAX);
  ContactEnds ends = all_.ends();
  ends.chosen = chosen_.read();
  return adopt(ends, all_.arrays().manifold_sizes);
}

void ImpactSet::fill(const SolverInput& input, const ContactArrays& arrays) const {
  all_.fill(input, arrays);
  for_each(device(), slot_count(),
           SetUpCompression{input.passes.stabilisation, jumps_, arrays, hits_.read()});
}

void ImpactSet::expand() {
  for_each(device(), slot_count() * arrays().points, ExpandImpulses{arrays()});
}

void ImpactSet::end_round(const SolverInput& input, Span<const Member> members,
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
