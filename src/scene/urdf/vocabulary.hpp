// Which of URDF's elements and attributes are honoured. Any other must be skipped by name.
#pragma once

#include "src/scene/document/field.hpp"
#include "src/scene/urdf/element.hpp"

namespace scree::urdf {

/// Removes from `robot` what the `skip` of `include` names. If anything is left that would not be
/// honoured, one error names it all.
void screen(const Element& robot, const Field& include);

}  // namespace scree::urdf
