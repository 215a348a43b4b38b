// What a joint's rows ask of the solves of a step.
#pragma once

#include <span>

#include "kernels/joints/rows.hpp"
#include "src/step/joints/joint.hpp"

namespace scree {

/// A row in one step.
struct RowPlan {
  Role role{};
  Screw direction;
  JointRow row;
  double speed = 0;           ///< its mean over the step, if no joint or contact acted
  double coasting_speed = 0;  ///< with the velocities of the last step
  double struck = 0;          ///< its impulse in the step's impacts
  double mobility = 0;        ///< the speed that a unit of its impulse gives it
  RowLaw law;                 ///< in the velocity pass. One that exerts nothing there never does

  /// A motor has only so much impulse for a step, whether impacts or the velocity pass use it.
  [[nodiscard]] RowLaw law_after_impacts() const {
    RowLaw left = law;
    if (role.kind != Role::Kind::motor) return left;
    left.low -= struck;
    left.high -= struck;
    return left;
  }
};

/// One plan for each of the joint's roles. `coasting` is a guess at each named body's stride, from
/// which it learns how the step's rotation bends the rows.
void plan_rows(const Model& model, const Joint& joint, Span<const SharedBody> bodies,
               std::span<const Stride> coasting, std::span<RowPlan> plans);

/// Whether it is a spring that seems so stiff for its own two bodies that it will be damped. With
/// all that is jointed to them, it may not be.
bool seems_stiff(const Model& model, const Joint& joint, const RowPlan& plan);
RowLaw law_of_spring(const Model& model, const Joint& joint, const RowPlan& plan);

RowLaw law_of_alignment(const RowPlan& plan);
RowLaw law_of_impact(const RowPlan& plan);

/// What the velocity pass made of a row.
struct RowOutcome {
  RowState state;
  double change = 0;  ///< of its speed
};

/// `end` is the fit that the velocity pass alone would leave.
RowLaw law_of_correction(const Joint& joint, const RowPlan& plan, const RowOutcome& outcome,
                         const Fit& end, double step);

}  // namespace scree
