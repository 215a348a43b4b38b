// The impulses that a friction model allows, and the projection P onto them.
//
// Impulses r solve a problem if r = P(r − u). P clamps a block's first row, and then projects the
// other two onto a cross-section of the cone, whose radius is proportional to the normal load. Only
// the relaxed model takes the nearest point of the whole cone.
#pragma once

#include "kernels/solve/settings.hpp"
#include "src/methods/cone_section.hpp"
#include "src/methods/contact_problem.hpp"

namespace scree {

/// Whether the model's friction bounds come from a frictionless solve, and not from the impulses
/// themselves.
bool has_fixed_bounds(FrictionModel model);

/// The derivative of P at a point. The free directions d are those in which the projection moves
/// with the point. The derivative is Σ d dᵀ ÷ (1 + curvature) over them, plus `growth`, the change
/// with the load, in the column of each block's `load_row`.
struct FreeFace {
  Sparse directions;  ///< orthonormal columns
  Vector curvature;
  Vector growth;
  Vector projection;  ///< P of the point
};

class FrictionLaw {
 public:
  /// The normal load on a block: `fixed` + `own` × the impulse of its first row. The friction bound
  /// is the coefficient × this.
  struct Load {
    double fixed;
    double own;

    [[nodiscard]] double at(double along) const { return fixed + own * along; }
  };

  /// `blocks` must outlive the law.
  FrictionLaw(const std::vector<RowBlock>& blocks, FrictionModel model, int facets);

  /// A copy whose friction bounds are fixed at those that `impulses` give, unless they are fixed
  /// already. Its feasible set is convex, and a solution minimises ½ rᵀ W r + qᵀ r over that set.
  [[nodiscard]] FrictionLaw fixed_at(const Vector& impulses) const;

  /// The load on `block`. A load that is another block's impulse is read from `impulses`.
  [[nodiscard]] Load load_on(const RowBlock& block, const Vector& impulses) const;
  [[nodiscard]] double friction_of(const RowBlock& block) const;
  [[nodiscard]] const ConeSection& section_of(const RowBlock& block) const;
  [[nodiscard]] static double clamp_along(const RowBlock& block, const Load& load, double along);

  [[nodiscard]] Eigen::Vector3d project(const RowBlock& block, const Load& load,
                                        const Eigen::Vector3d& point) const;
  [[nodiscard]] Vector project(Vector point) const;
  [[nodiscard]] FreeFace face_at(const Vector& point) const;
  /// For each block, a code for the bounds that are active. `impulses` must be feasible.
  [[nodiscard]] std::vector<std::uint8_t> active_bounds(const Vector& impulses) const;

 private:
  class FaceBuilder;

  [[nodiscard]] bool uses_relaxed_cone(const RowBlock& block) const {
    return model_ == FrictionModel::relaxed && block.kind == RowBlock::Kind::contact;
  }
  void add_face(const RowBlock& block, const Vector& point, const Vector& projected,
                FaceBuilder& face) const;

  const std::vector<RowBlock>* blocks_;
  FrictionModel model_;
  ConeSection of_contacts_;
  ConeSection disc_;
  Vector loads_;  ///< the normal loads that fix the bounds, or empty
};

}  // namespace scree
