// The grain fields that users see, as plain numbers.
#pragma once

#include <array>
#include <string>

#include "kernels/bodies/grain.hpp"

namespace scree {

/// A field's value, with a number for each of its columns.
template <class Number>
std::array<Number, 1> components_of(Number number) {
  return {number};
}
inline std::array<double, 3> components_of(const Vec3d& v) { return {v.x, v.y, v.z}; }
inline std::array<double, 4> components_of(const Quaternion& q) {
  return {q.w, q.v.x, q.v.y, q.v.z};
}

template <class Visit>
void for_each_visible_grain_field(const Visit& visit) {
  for_each_grain_field([&](const auto& field) {
    if (field.is_visible()) visit(field);
  });
}

/// Whether `field` describes this member, which may be of another type.
template <class Type, class Other>
bool describes(const GrainField<Type>& field, Other Grain::*member) {
  if constexpr (std::is_same_v<Type, Other>) return field.member == member;
  return false;
}

/// The header of final.csv, without a line ending.
inline std::string grain_header() {
  std::string header;
  for_each_visible_grain_field(
      [&](const auto& field) { header.append(header.empty() ? "" : ",").append(field.columns); });
  return header;
}

}  // namespace scree
