// A periodic cell that deforms: its shape, and its strain rate and stress control in each step.
// docs/theory/cell-and-bonds.md has the method.
#pragma once

#include "src/step/cell_set.hpp"
#include "src/step/clock.hpp"
#include "src/step/interactions.hpp"

namespace scree {

/// It is the same on all ranks, and does nothing in a scene without a `[cell]`.
class DeformingCell {
 public:
  /// The model, clock and interactions must outlive it. `saved` has one report in a resumed run,
  /// and is otherwise empty.
  DeformingCell(const Model& model, const Clock& clock, Interactions& interactions,
                std::span<const CellReport> saved);

  [[nodiscard]] bool is_on() const { return model_.scene.cell.has_value(); }
  [[nodiscard]] const CellReport& report() const { return report_; }

  /// Puts the coming step's strain rate into the rules. Throws a RunError if the cell's size or a
  /// stress is out of range. `kinetic_energy` is that of the grains, in J.
  void plan(Readings now, double kinetic_energy);
  [[nodiscard]] const CellDrive& drive() const { return drive_; }
  /// s: the longest step that the planned strain rate and the stress allow.
  [[nodiscard]] double step_limit() const { return step_limit_; }
  /// If the strain in one step is still far too large, clears the rate and throws a RunError.
  void require_small_strain();

  /// Deforms the cell by the solved step, and puts its new shape into the rules. `correction` is
  /// the rate of extension that the position correction adds.
  CellStrain advance(const CellLoad& load, const Vec3d& correction);

 private:
  [[nodiscard]] Triangular3d prescribed_rate(Readings midway) const;
  /// Pa: the target stress along each axis, or 0 where there is none.
  [[nodiscard]] Vec3d held_stresses(Readings midway) const;
  /// 1/s: the largest strain rate at which stress control may drive an axis.
  [[nodiscard]] double fastest_rate(double stress, double prescribed, double kinetic_energy) const;
  [[nodiscard]] double longest_step(double held) const;
  /// s: d √(ρ / stress), the time in which the stress moves a free grain by about its diameter d.
  [[nodiscard]] double inertial_time(double stress, double diameter) const;
  void require_room() const;
  void take_shape(const CellShape& shape);

  const Model& model_;
  const Clock& clock_;
  Interactions& interactions_;
  double solid_volume_ = 0;
  double density_ = 0;  ///< kg/m³: the mean of the grains
  double inertia_ = 0;  ///< kg m²
  CellReport report_;
  Triangular3d planned_;
  CellDrive drive_;
  double step_limit_ = infinity;
};

}  // namespace scree
