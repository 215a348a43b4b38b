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

void add_contacts_of_shapes(const Rules& rules, const SharedBodies& shared, Pair shapes,
                            Index sphere_count, std::vector<GeneralContact>& contacts) {
  const SharedShape& solid = shared.shapes[shapes.a];
  const SharedShape& other = shared.shapes[shapes.b];
  const Periodicity& periodicity = rules.periodicity;
  const Vec3d origin = periodicity.wrapped(solid.pose.position);
  const Sides sides{named_side(periodicity, shared, shapes.a, sphere_count, origin),
                    named_side(periodicity, shared, shapes.b, sphere_count, origin), rules.step};
  const double reach = sides.reach(length(sides.a.velocity.angular) * solid.shape.bound);
  if (length(offset_of(periodicity, other, origin)) > solid.shape.bound + other.shape.bound + reach)
    return;

  std::vector<ContactPoint> points(4);
  for (std::size_t room = 0; room < points.size();) {
    room = points.size();
    ContactPoints found{host_span(points)};
    collide_with_named(periodicity, shared.geometry, {solid.shape, {{}, solid.pose.orientation}},
                       other, origin, sides.travel(), reach, found);
    points.resize(found.count);
  }
  std::erase_if(points, [&](const ContactPoint& point) { return !sides.may_close(point); });
  for (Index k = 0; k < points.size(); ++k)
    contacts.push_back(sides.contact(host_span(points), k, rules.margin));
}

}  // namespace

Array<Quaternion> list_orientations(Device& device, const Array<Member>& members,
                                    const Array<Grain>& grains) {
  Array<Quaternion> orientations(device, members.size());
  for_each(device, members.size(),
           ListOrientations{members.read(), grains.read(), orientations.write()});
  return orientations;
}

std::vector<GeneralContact> find_named_general_contacts(const Rules& rules,
                                                        const SharedBodies& shared,
                                                        const std::vector<Pair>& shapes,
                                                        Index sphere_count) {
  std::vector<GeneralContact> contacts;
  for (const Pair pair : shapes)
    add_contacts_of_shapes(rules, shared, pair, sphere_count, contacts);
  return contacts;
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

bool add_general_contacts(Device& device, const Rules& rules, const Grid& grid,
                          const SharedBodies& shared,
                          const std::vector<GeneralContact>& among_named, std::uint64_t most,
                          Contacts& contacts) {
  const Index sphere_count = contacts.sphere_count();
  const Search search{rules, grid, contacts.spheres.read(), contacts.members.read(), shared};
  const Meetings meetings{rules, search.spheres, search.members, contacts.orientations.read(),
                          shared};

  Array<Index> firsts(device, sphere_count + 1);
  for_each(device, sphere_count, ListCandidates{search, meetings, firsts.write(), {}});
  const std::optional<Index> count = scan_within(device, firsts, most);
  if (!count) return false;
  Array<Pair> candidates(device, *count);
  for_each(device, *count > 0 ? sphere_count : 0,
           ListCandidates{search, meetings, firsts.write(), candidates.write()});

  Array<ContactPoint> kept(device, *count);
  Array<Index> first_points(device, *count + 1);
  for_each(device, *count,
           CountPoints{meetings, candidates.read(), kept.write(), first_points.write()});
  const std::optional<Index> point_count = scan_within(device, first_points, most);
  if (!point_count) return false;
  Array<ContactPoint> points(device, *point_count);
  Array<Index> first_contacts(device, *count + 1);
  for_each(device, *count,
           WritePoints{meetings, candidates.read(), kept.read(), first_points.read(),
                       points.write(), first_contacts.write()});
  kept = {};

  contacts.general_grain_count = counts_to_offsets(device, first_contacts);
  contacts.general = Array<GeneralContact>(
      device, contacts.general_grain_count + static_cast<Index>(among_named.size()));
  Array<std::uint64_t> overlap_bits = Array<std::uint64_t>::zeros(device, 1);
  for_each(device, *count,
           WriteGeneralContacts{.meetings = meetings,
                                .candidates = candidates.read(),
                                .first_points = first_points.read(),
                                .points = points.read(),
                                .first_contacts = first_contacts.read(),
                                .contacts = contacts.general.write(),
                                .degrees = contacts.degrees.write(),
                                .shared_degrees = contacts.shared_degrees.write(),
                                .overlap_bits = overlap_bits.write()});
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
