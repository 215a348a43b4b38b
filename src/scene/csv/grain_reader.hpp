// Turns rows of cells into grains, and refuses the values that no grain can have.
#pragma once

#include <span>

#include "src/scene/csv/header.hpp"
#include "src/scene/csv/numbers.hpp"
#include "src/scene/grain_file.hpp"
#include "src/scene/limits.hpp"
#include "src/scene/text_file.hpp"

namespace scree::csv {

using Cells = std::span<const std::string_view>;

/// Endings for the error messages whose remedy depends on the kind of file.
struct Advice {
  std::string_view zero_radius;
  std::string_view bad_id = "; keep_ids = false numbers the grains afresh";
};

/// Its functions throw an InputError that names the line and the column.
class GrainReader {
 public:
  GrainReader(Header header, const TextFile& file, bool reads_ids, const Advice& advice)
      : header_(std::move(header)),
        file_(file),
        numbers_(header_.separator),
        reads_ids_(reads_ids),
        advice_(advice) {}

  /// Quantities that have no column keep their defaults.
  GrainRow read(Cells cells, std::uint64_t line);

  /// Reads only the id, so `cells` may end with that cell.
  BodyId read_id(Cells cells, std::uint64_t line);

  /// Throws if a comma could be either a decimal mark or a thousands separator. Call it after the
  /// last row, since any row may settle that.
  void refuse_doubtful_commas() const;

 private:
  [[nodiscard]] bool has(int quantity) const { return header_.columns[quantity].has_value(); }
  [[noreturn]] void refuse(int quantity, std::string_view advice) const;
  double number(int quantity);
  double within(int quantity, const limits::Range& range);
  Vec3d vector(int first);
  Quaternion orientation();

  Header header_;
  const TextFile& file_;
  Numbers numbers_;
  bool reads_ids_;
  Advice advice_;
  Cells cells_;
  std::uint64_t line_ = 0;
};

}  // namespace scree::csv
