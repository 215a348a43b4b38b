#include "kernels/general/search.hpp"

#include <optional>

#include "kernels/device/primitives.hpp"
#include "kernels/general/search_kernels.hpp"

namespace scree {
namespace {

/// Nothing if the total would be more than `most`, which also keeps the offsets from overflowing.
std::optional<Index> scan_within(Device& device, Array<Index>& counts, std::uint64_t most) {
  if (reduce(device, counts.size() - 1, TotalContacts{counts.read()}).value > most) return {};
  return counts_to_offsets(device, counts);
}

}  // namespace

Array<Quaternion> list_orientations(Device& device, const Array<Member>& members,
                                    const Array<Grain>& grains) {
  Array<Quaternion> orientations(device, members.size());
  for_each(device, members.size(),
           ListOrientations{members.read(), grains.read(), orientations.write()});
  return orientations;
}

void count_degrees(const Rules& rules, const SharedBodies& shared,
                   const std::vector<GeneralContact>& among_named, Contacts& contacts) {
  if (among_named.empty()) return;
  std::vector<Index> degrees = contacts.shared_degrees.download();
  for (const GeneralContact& contact : among_named) {
    const Index a = contact.pair.a - contacts.sphere_count();
    const Index b = contact.pair.b - contacts.sphere_count();
    const Index degree = degree_of(rules.law(shared.bodies[a].group, shared.bodies[b].group));
    degrees[a] += degree;
    degrees[b] += degree;
  }
  contacts.shared_degrees.upload(0, degrees);
}

bool add_general_contacts(Device& device, NarrowPhase& narrow_phase, const Rules& rules,
                          const Grid& grid, const SharedBodies& shared,
                          const std::vector<GeneralContact>& among_named, std::uint64_t most,
                          Contacts& contacts) {
  const Index sphere_count = contacts.sphere_count();
  const Search search{rules, grid, contacts.spheres.read(), contacts.members.read(), shared};
  const Colliders colliders{rules, search.spheres, contacts.orientations.read(), shared};

  Array<Index> firsts(device, sphere_count + 1);
  for_each(device, sphere_count, ListCandidates{search, firsts.write(), {}});
  const std::optional<Index> count = scan_within(device, firsts, most);
  if (!count) return false;
  Array<Candidate> candidates(device, *count);
  for_each(device, *count > 0 ? sphere_count : 0,
           ListCandidates{search, firsts.write(), candidates.write()});

  Array<Index> first_contacts;
  Array<ShapeContact> found;
  if (!narrow_phase.find(colliders, candidates, (*count / 4096 + 1) * 4096, most, first_contacts,
                         found))
    return false;
  contacts.general_grain_count = found.size();
  Array<std::uint64_t> overlap_bits = Array<std::uint64_t>::zeros(device, 1);
  for_each(device, found.size(),
           CountGeneralDegrees{colliders, found.read(), contacts.degrees.write(),
                               contacts.shared_degrees.write(), overlap_bits.write()});
  contacts.general = among_named.empty()
                         ? std::move(found)
                         : found.extended(device, static_cast<Index>(among_named.size()));
  contacts.general.upload(contacts.general_grain_count, among_named);

  contacts.max_overlap = max(bits_as<double>(overlap_bits.download_last()), contacts.max_overlap);
  for (const GeneralContact& contact : among_named)
    contacts.max_overlap = max(-contact.gap, contacts.max_overlap);
  contacts.counted += reduce(device, contacts.general.size(),
                             CountFirstGeneralCopies{search.members, contacts.general.read()})
                          .value;
  return true;
}

}  // namespace scree
