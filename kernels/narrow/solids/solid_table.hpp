// The table of solids: for each ShapeType, the struct that has its geometry.
#pragma once

#include "kernels/narrow/solids/capsule.hpp"
#include "kernels/narrow/solids/convex_hull.hpp"
#include "kernels/narrow/solids/cuboid.hpp"
#include "kernels/narrow/solids/cylinder.hpp"
#include "kernels/narrow/solids/ellipsoid.hpp"

namespace scree {

// A ShapeType without a row is an error, whatever the compiler's flags.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"

/// Returns `visit(solid)`, where the type of `solid` derives from SolidTraits.
template <class Visit>
SCREE_INLINE auto with_solid(ShapeType type, Visit&& visit) {
  switch (type) {
    case ShapeType::sphere:
      return visit(SphereSolid{});
    case ShapeType::ellipsoid:
      return visit(EllipsoidSolid{});
    case ShapeType::box:
      return visit(BoxSolid{});
    case ShapeType::cylinder:
      return visit(CylinderSolid{});
    case ShapeType::capsule:
      return visit(CapsuleSolid{});
    case ShapeType::convex:
      return visit(HullSolid{});
    case ShapeType::plane:
    case ShapeType::tank:
    case ShapeType::revolved:
    case ShapeType::mesh:
      break;
  }
  return visit(FlatPolygon{});
}

#pragma GCC diagnostic pop

}  // namespace scree
