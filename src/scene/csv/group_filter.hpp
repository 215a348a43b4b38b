// Chooses the rows of one group, and remembers the others' names for an error message.
#pragma once

#include <set>

#include "src/scene/csv/header.hpp"
#include "src/scene/wording.hpp"

namespace scree::csv {

class GroupFilter {
 public:
  /// Without a `group` it accepts every row; with one it needs the `column`. `noun` is the file's
  /// word for a group, and `alias` is another name that rows may use for this one.
  GroupFilter(const std::optional<Column>& column, std::optional<std::string> group,
              std::string_view noun, std::optional<std::string> alias = {})
      : cell_(column ? column->cell : 0),
        group_(std::move(group)),
        alias_(std::move(alias)),
        noun_(noun) {}

  bool takes(const Words& cells);

  /// Throws an InputError with `place` if it has taken no row.
  void require_rows(const std::string& place) const;

 private:
  std::size_t cell_;
  std::optional<std::string> group_;
  std::optional<std::string> alias_;
  std::string_view noun_;
  bool took_any_ = false;
  std::set<std::string, std::less<>> others_;
};

}  // namespace scree::csv
