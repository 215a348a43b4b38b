// The impulses that a friction model allows, and the projection onto them.
//
// Impulses r solve a problem if r = P(r − u). P clamps the row along a block, and then brings the
// two across into a cross-section whose radius goes with the load. Only the relaxed model takes the
// nearest point of the whole cone.
#pragma once

#include "kernels/solve/settings.hpp"
#include "src/methods/contact_problem.hpp"
#include "src/methods/section.hpp"

namespace scree {

/// Whether its bounds come from a frictionless solve, and not from the impulses themselves.
bool has_fixed_bounds(FrictionModel model);

/// The directions in which a projected point follows the point. The derivative of P is
/// Σ d dᵀ ÷ (1 + curvature) over them, plus `growth` in the column of each block's load.
struct FreeFace {
  Sparse directions;  ///< orthonormal columns
  Vector curvature;
  Vector growth;
  Vector landing;  ///< the projection itself
};

class FrictionLaw {
 public:
  /// The bound on a block is its coefficient × (`fixed` + `own` × its impulse along).
  struct Load {
    double fixed;
    double own;

    [[nodiscard]] double at(double along) const { return fixed + own * along; }
  };

  /// The blocks must outlive it.
  FrictionLaw(const std::vector<RowBlock>& blocks, FrictionModel model, int facets);

  /// The same with the bounds that these impulses give, unless they are fixed already. What it
  /// allows is convex, and a solution has the least ½ rᵀ W r + qᵀ r there.
  [[nodiscard]] FrictionLaw fixed_at(const Vector& impulses) const;

  /// `impulses` has the loads of other blocks.
  [[nodiscard]] Load load_on(const RowBlock& block, const Vector& impulses) const;
  [[nodiscard]] double friction_of(const RowBlock& block) const;
  [[nodiscard]] const Section& section_of(const RowBlock& block) const;
  [[nodiscard]] static double clamp_along(const RowBlock& block, const Load& load, double along);

  [[nodiscard]] Eigen::Vector3d project(const RowBlock& block, const Load& load,
                                        const Eigen::Vector3d& point) const;
  [[nodiscard]] Vector project(Vector point) const;
  [[nodiscard]] FreeFace face_at(const Vector& point) const;
  /// Of allowed impulses, for each block: which of its bounds it is at.
  [[nodiscard]] std::vector<std::uint8_t> active_bounds(const Vector& impulses) const;

 private:
  class FaceBuilder;

  [[nodiscard]] bool is_lifted(const RowBlock& block) const {
    return model_ == FrictionModel::relaxed && block.kind == RowBlock::Kind::contact;
  }
  void add_face(const RowBlock& block, const Vector& point, const Vector& projected,
                FaceBuilder& face) const;

  const std::vector<RowBlock>* blocks_;
  FrictionModel model_;
  Section of_contacts_;
  Section disc_;
  Vector loads_;  ///< empty unless they are fixed
};

}  // namespace scree
