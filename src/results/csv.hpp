// Formats numbers for the CSV results.
#pragma once

#include <string>

#include "kernels/math/pose.hpp"

namespace scree {

/// A time without the rounding error of steps × step: 0.009, not 0.009000000000000001.
double tidy_time(double time);

/// For each number, adds a comma and the shortest digits that read back exactly.
void append_field(std::string& row, double number);
void append_field(std::string& row, const Vec3d& vector);
void append_field(std::string& row, const Pose& pose);

template <class... Values>
void end_row(std::string& row, const Values&... values) {
  (append_field(row, values), ...);
  row += '\n';
}

}  // namespace scree
