#include "src/scene/csv/grain_reader.hpp"

#include <fmt/format.h>

#include "kernels/failure.hpp"
#include "src/scene/unit_length.hpp"
#include "src/scene/wording.hpp"

namespace scree::csv {

GrainRow GrainReader::read(Cells cells, std::uint64_t line) {
  cells_ = cells;
  line_ = line;
  GrainRow row{.has_id = reads_ids_ && has(id), .line = line};
  if (has(x)) row.grain.position = vector(x);
  if (has(r)) row.grain.radius = within(r, limits::radius);
  if (has(vx)) row.grain.velocity = vector(vx);
  if (has(wx)) row.grain.angular_velocity = vector(wx);
  if (has(qw)) row.grain.orientation = orientation();
  if (row.has_id) row.grain.id = read_id(cells, line);
  return row;
}

BodyId GrainReader::read_id(Cells cells, std::uint64_t line) {
  cells_ = cells;
  line_ = line;
  const double value = number(id);
  if (value < 0 || value > limits::largest_id || value != std::floor(value)) {
    refuse(id, fmt::format("an id is a whole number from 0 to {:.0f}{}", limits::largest_id,
                           advice_.bad_id));
  }
  return static_cast<BodyId>(value);
}

void GrainReader::refuse_doubtful_commas() const {
  if (const auto ambiguous_cell = numbers_.ambiguous_cell()) {
    throw InputError(file_.place(ambiguous_cell->line),
                     fmt::format("the comma in {} may be decimal or may separate thousands; "
                                 "write the numbers with decimal points",
                                 cite(ambiguous_cell->cell)));
  }
}

void GrainReader::refuse(int quantity, std::string_view advice) const {
  const Column& column = *header_.columns[quantity];
  const std::string_view cell = cells_[column.cell];
  throw InputError(file_.place(line_), fmt::format("column {} is {}; {}", cite(column.title),
                                                   cell.empty() ? "empty" : cite(cell), advice));
}

double GrainReader::number(int quantity) {
  const Column& column = *header_.columns[quantity];
  const std::optional<double> value = numbers_.read(cells_[column.cell], line_);
  if (!value) refuse(quantity, numbers_.mistake());
  return *value / column.divisor;
}

double GrainReader::within(int quantity, const limits::Range& range) {
  const double value = number(quantity);
  if (range.holds(value)) return value;
  std::string advice =
      fmt::format("{} must be from {:g} to {:g}{}", quantity == r ? "a radius" : "it", range.low,
                  range.high, range.unit);
  if (quantity == r && value == 0) {
    advice += advice_.zero_radius;
  } else if (header_.columns[quantity]->divisor != 1) {
    advice += fmt::format(", and this makes it {:g}{}", value, range.unit);
  }
  refuse(quantity, advice);
}

Vec3d GrainReader::vector(int first) {
  return {within(first, limits::component), within(first + 1, limits::component),
          within(first + 2, limits::component)};
}

Quaternion GrainReader::orientation() {
  const auto unit = with_unit_length({number(qw), vector(qx)});
  if (!unit) refuse(qw, "qw, qx, qy and qz cannot all be 0; an unturned grain has qw = 1");
  return *unit;
}

}  // namespace scree::csv
