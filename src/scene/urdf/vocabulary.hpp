// The URDF elements and attributes that Scree supports. The user must list any other in `skip`.
#pragma once

#include "src/scene/document/field.hpp"
#include "src/scene/urdf/element.hpp"

namespace scree::urdf {

/// Removes from `robot` what the `skip` of `include` names. If anything unsupported is left, one
/// error lists it all.
void require_supported(const Element& robot, const Field& include);

}  // namespace scree::urdf
