// How far the results have been written. A checkpoint stores this, so that a resumed run can rewind
// them to the same point.
#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "kernels/math/box.hpp"
#include "src/step/row_sums.hpp"

namespace scree {

/// The length of one CSV series, in bytes, or of one sequence of snapshots, in snapshots.
struct LengthMark {
  std::string name;  ///< relative to the folder
  std::uint64_t count = 0;
};

/// Returns null if no mark has that name.
inline const LengthMark* find_mark(const std::vector<LengthMark>& marks, const std::string& name) {
  const auto found = std::ranges::find(marks, name, &LengthMark::name);
  return found == marks.end() ? nullptr : &*found;
}

inline std::set<std::string> names_of(const std::vector<LengthMark>& marks) {
  std::set<std::string> names;
  for (const LengthMark& mark : marks) names.insert(mark.name);
  return names;
}

/// Adds the `newer` marks, replacing any that have the same names.
inline void set_marks(std::vector<LengthMark>& marks, const std::vector<LengthMark>& newer) {
  const std::set<std::string> names = names_of(newer);
  std::erase_if(marks, [&](const LengthMark& old) { return names.contains(old.name); });
  marks.insert(marks.end(), newer.begin(), newer.end());
}

struct Bookmark {
  double time = 0;
  std::uint64_t step = 0;
  RowSums sums;
  std::vector<LengthMark> series;     ///< in bytes; only the root knows them
  std::vector<LengthMark> sequences;  ///< in snapshots
  Box grain_bounds;  ///< of the first frame; it sets the size at which planes are drawn
};

}  // namespace scree
