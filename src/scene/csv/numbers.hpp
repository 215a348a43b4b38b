// Reads the numbers of one CSV file, which has either decimal points or decimal commas.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace scree::csv {

class Numbers {
 public:
  /// A cell such as "1,234", which may have a decimal comma or a separator of thousands.
  struct AmbiguousCell {
    std::string cell;
    std::uint64_t line = 0;
  };

  /// Semicolons between the cells settle that a comma is decimal.
  explicit Numbers(char separator) : commas_are_decimal_(separator == ';') {}

  /// Empty if the cell is not a finite number; `mistake` then says why.
  std::optional<double> read(std::string_view cell, std::uint64_t line);

  [[nodiscard]] std::string_view mistake() const { return mistake_; }

  /// The first ambiguous cell, unless another cell has shown that commas are decimal.
  [[nodiscard]] std::optional<AmbiguousCell> ambiguous_cell() const {
    return commas_are_decimal_ ? std::nullopt : ambiguous_cell_;
  }

 private:
  bool note_decimal_mark(std::string_view cell, std::uint64_t line);

  bool commas_are_decimal_;
  bool has_points_ = false;
  bool has_commas_ = false;
  std::optional<AmbiguousCell> ambiguous_cell_;
  std::string_view mistake_;
};

}  // namespace scree::csv
