#include "src/step/joints/layout.hpp"

#include "kernels/failure.hpp"
#include "src/step/joints/elimination.hpp"

namespace scree {
namespace {

template <class T>
Index end_of(const std::vector<T>& list) {
  return static_cast<Index>(list.size());
}

}  // namespace

void require_factorable(const Scene& scene, const Mechanisms& all) {
  std::uint64_t entry_count = 0;
  for (const Linkage& linkage : all.in_scene()) {
    if (linkage.joints.empty()) continue;
    for (const Subassembly& part : elimination_tree(scene, linkage)) {
      entry_count += part.entry_count;
      if (entry_count <= most_front_entries) continue;
      const JointTable& joint = scene.joints[part.joints[0]];
      throw InputError(
          joint.place,
          "joint." + joint.name +
              " makes the mechanisms too large to factor. A net or a lattice of tens "
              "of thousands of joints has too many loops; use fewer and larger bodies");
    }
  }
}

RowLayout::RowLayout(const Scene& scene, const Mechanisms& all, const std::vector<Index>& chosen) {
  for (const Index place : chosen) {
    if (!all.all()[place].joints.empty()) add(scene, all, all.all()[place]);
  }
  levels.push_back(end_of(fronts));
}

void RowLayout::add(const Scene& scene, const Mechanisms& all, const Linkage& linkage) {
  MechanismRows own{
      .first_row = row_count, .first_body = end_of(members), .first_level = end_of(levels)};
  const Index first_front = end_of(fronts);
  const auto front_of = [&](Index part) { return part == no_index ? part : first_front + part; };
  const auto if_free = [&](Index body) {
    return body != no_index && is_free(scene.bodies[body]) ? all.bodies().place_of(body) : no_index;
  };
  for (const Subassembly& part : elimination_tree(scene, all.in_scene()[linkage.number])) {
    if (own.first_level + part.level == levels.size()) levels.push_back(end_of(fronts));
    Front front{.first_joint = end_of(joints),
                .first_row = row_count,
                .first_handle = end_of(handles),
                .handle_count = end_of(part.handles),
                .children = {front_of(part.children[0]), front_of(part.children[1])},
                .first_entry = entry_count};
    for (const Index joint : part.joints) {
      const JointTable& table = scene.joints[joint];
      const Index first_row = std::exchange(row_count, row_count + end_of(roles_of(table)));
      row_ranges.push_back(
          {all.joints().place_of(joint), end_of(mechanisms), first_row, row_count});
      joints.push_back(
          {first_row, row_count, {if_free(table.bodies[0]), if_free(table.bodies[1])}});
    }
    front.end_joint = end_of(joints);
    front.row_count = row_count - front.first_row;
    fronts.push_back(front);
    for (const Index body : part.handles) handles.push_back(all.bodies().place_of(body));
    entry_count += static_cast<Index>(part.entry_count);
  }
  members.insert(members.end(), linkage.bodies.begin(), linkage.bodies.end());
  own.end_row = row_count;
  own.end_body = end_of(members);
  own.end_level = end_of(levels);
  linkages.push_back(&linkage);
  mechanisms.push_back(own);
}

}  // namespace scree
