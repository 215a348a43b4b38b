// Triangles that are ready to be shaded: smooth where their surface is, and sharp at its creases.
#pragma once

#include "src/results/group_catalogue.hpp"

namespace scree::render {

struct Facet {
  std::array<Vec3f, 3> corners;
  std::array<Vec3f, 3> normals;
  /// How far each corner is from the side opposite, if that is a crease; otherwise 0.
  std::array<float, 3> heights{};
};

struct Facets {
  std::vector<Facet> facets;
  std::vector<std::array<Vec3f, 2>> creases;  ///< open edges count as creases
};

/// Tessellates a shape, in the axes of its body. A plane gives no triangles.
Surface triangles_of(const FormPart& part, std::int64_t sectors);

/// Adds a surface whose triangles may be wound either way. With `is_curved`, faces that meet at a
/// small angle get smooth normals.
void add_facets(const Surface& surface, bool is_curved, Facets& to);

}  // namespace scree::render
