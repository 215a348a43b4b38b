#include "src/scene/csv/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "src/scene/wording.hpp"

namespace scree::csv {
namespace {

std::optional<double> parse(std::string_view text) {
  double value = 0;
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc{} || result.ptr != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

/// Normalises decimal commas, Fortran's D exponents, plus signs, no-break spaces and Unicode minus
/// signs.
std::string in_plain_form(std::string_view cell) {
  constexpr std::string_view no_break_space = "\u00A0";
  constexpr std::string_view minus_sign = "\u2212";
  while (cell.starts_with(no_break_space)) cell.remove_prefix(no_break_space.size());
  while (cell.ends_with(no_break_space)) cell.remove_suffix(no_break_space.size());
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);

  std::string plain = lower_case(cell);
  std::ranges::replace(plain, ',', '.');
  std::ranges::replace(plain, 'd', 'e');
  for (std::size_t at = plain.find(minus_sign); at != std::string_view::npos;
       at = plain.find(minus_sign)) {
    plain[at] = '-';
    plain.erase(at + 1, minus_sign.size() - 1);
  }
  return plain;
}

bool could_group_thousands(std::string_view cell) {
  cell.remove_prefix(cell.find_first_of("0123456789,"));
  const std::size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.front() != '0' && cell.size() == comma + 4 &&
         cell.find_first_not_of("0123456789,") == std::string_view::npos;
}

}  // namespace

std::optional<double> Numbers::read(std::string_view cell, std::uint64_t line) {
  std::optional<double> value = parse(cell);
  // Fast path: the cell has no comma, and the file is already known to use decimal points.
  if (value && has_points_ && !has_commas_) return *value;
  if (!value) value = parse(in_plain_form(cell));
  if (!value) {
    mistake_ = "write a finite number such as 0.25, without a unit or separators of thousands";
    return std::nullopt;
  }
  if (!note_decimal_mark(cell, line)) {
    mistake_ =
        "the file has both points and commas in its numbers, so one of them may separate "
        "thousands; use the same decimal mark throughout";
    return std::nullopt;
  }
  return value;
}

bool Numbers::note_decimal_mark(std::string_view cell, std::uint64_t line) {
  if (cell.find('.') != std::string_view::npos) {
    has_points_ = true;
  } else if (cell.find(',') != std::string_view::npos) {
    has_commas_ = true;
    commas_are_decimal_ = commas_are_decimal_ || !could_group_thousands(cell);
    if (!ambiguous_cell_) ambiguous_cell_ = AmbiguousCell{std::string(cell), line};
  }
  return !(has_points_ && has_commas_);
}

}  // namespace scree::csv
