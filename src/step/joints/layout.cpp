#include "src/step/joints/layout.hpp"

#include <unordered_map>

#include "kernels/failure.hpp"

namespace scree {

RowLayout::RowLayout(const Mechanisms& all, const std::vector<Index>& chosen,
                     const Joints& joints) {
  constexpr Index most_entries = 1U << 28U;
  for (const Index number : chosen) {
    const Linkage& linkage = all.all()[number];
    if (linkage.joints.empty()) continue;
    MechanismRows own{.first_row = static_cast<Index>(profile.size()),
                      .first_body = static_cast<Index>(members.size()),
                      .body_count = static_cast<Index>(linkage.bodies.size())};
    std::unordered_map<Index, Index> first_row_on;
    for (const Index body : linkage.bodies) first_row_on[body] = no_index;

    for (const Index index : linkage.joints) {
      const Joint& joint = joints.all()[index];
      Index first_column = own.row_count;
      for (const Index body : joint.table().bodies) {
        const auto found = first_row_on.find(body);
        if (found == first_row_on.end()) continue;
        found->second = min(found->second, own.row_count);
        first_column = min(first_column, found->second);
      }
      const auto first_row = static_cast<Index>(profile.size());
      for (std::size_t i = 0; i < joint.roles().size(); ++i) {
        profile.push_back({first_column, entry_count});
        entry_count += ++own.row_count - first_column;
      }
      if (entry_count > most_entries) {
        throw InputError(
            joint.table().place,
            "joint." + joint.table().name +
                " makes the mechanisms too large to factor. Thousands of joints on one "
                "free body, or a wide net of them, are too many; fix that body, or "
                "give it a motion");
      }
      seats.push_back({index, static_cast<Index>(mechanisms.size()), first_row,
                       static_cast<Index>(profile.size())});
    }
    members.insert(members.end(), linkage.bodies.begin(), linkage.bodies.end());
    linkages.push_back(&linkage);
    mechanisms.push_back(own);
  }
}

}  // namespace scree
