// The constraint law of each joint row, in each pass of a step.
#pragma once

#include <span>

#include "kernels/joints/rows.hpp"
#include "src/step/joints/joint.hpp"

namespace scree {

/// A joint row's Jacobian and law in one step.
struct RowPlan {
  RowRole role{};
  Screw direction;
  JointRow row;
  double speed = 0;           ///< its mean over the step, if no joint or contact acted
  double coasting_speed = 0;  ///< with the velocities of the last step
  double struck = 0;          ///< its impulse in the step's impacts
  double mobility = 0;        ///< its diagonal entry of W: the speed from a unit impulse
  RowLaw law;  ///< in the velocity pass. A row that is idle there is idle in all passes

  /// The law for what is left of a motor's impulse limit, which impacts and the velocity pass
  /// share.
  [[nodiscard]] RowLaw law_after_impacts() const {
    RowLaw left = law;
    if (role.kind != RowRole::Kind::motor) return left;
    left.low -= struck;
    left.high -= struck;
    return left;
  }
};

/// Plans a row for each of the joint's roles. `coasting` estimates each named body's motion, from
/// which the rows' speeds are corrected for the rotation within the step.
void plan_rows(const Model& model, const Joint& joint, Span<const SharedBody> bodies,
               std::span<const StepMotion> coasting, std::span<RowPlan> plans);

/// Whether the row is a spring so stiff for its own two bodies that it would be damped implicitly.
/// With the mass of all that is jointed to them, it may not be.
bool seems_stiff(const Model& model, const Joint& joint, const RowPlan& plan);
RowLaw law_of_spring(const Model& model, const Joint& joint, const RowPlan& plan);

RowLaw law_of_alignment(const RowPlan& plan);
RowLaw law_of_impact(const RowPlan& plan);

/// A row's result from the velocity pass.
struct RowOutcome {
  RowState state;
  double change = 0;  ///< of its speed
};

/// A row's law in the position correction. `end` is the fit that the velocity pass alone would
/// leave.
RowLaw law_of_correction(const Joint& joint, const RowPlan& plan, const RowOutcome& outcome,
                         const JointFit& end, double step);

}  // namespace scree
