#include "src/scene/csv/group_filter.hpp"

#include <fmt/format.h>

#include "kernels/failure.hpp"
#include "src/scene/limits.hpp"

namespace scree::csv {

bool GroupFilter::takes(const Words& cells) {
  const std::string_view name = cells[cell_];
  if (!group_ || name == group_ || name == alias_) {
    took_any_ = true;
    return true;
  }
  if (others_.size() < limits::grains_tables && !others_.contains(name)) others_.emplace(name);
  return false;
}

void GroupFilter::require_rows(const std::string& place) const {
  if (took_any_) return;
  if (others_.empty()) throw InputError(place, "there are no rows of grains below the header");
  throw InputError(place, fmt::format("no row is of the {} {}; {}", noun_, cite(*group_),
                                      suggest(*group_, Words(others_.begin(), others_.end()),
                                              fmt::format("{}s", noun_))));
}

}  // namespace scree::csv
