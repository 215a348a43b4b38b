// Frames in the text format of LAMMPS's `dump custom`, which OVITO reads.
#pragma once

#include <string>

#include "kernels/bodies/grain.hpp"
#include "src/scene/scene.hpp"
#include "src/step/report.hpp"

namespace scree {

/// It has those of its columns that the scene's frames have. The scene must outlive it.
class DumpFormat {
 public:
  explicit DumpFormat(const Scene& scene);

  /// The box is the period along an axis that repeats, and otherwise `bounds`.
  [[nodiscard]] std::string head(const StepReport& report, std::uint64_t count, Box bounds) const;
  void append_row(std::string& rows, const Grain& grain) const;
  /// How many numbers of a row are not whole.
  [[nodiscard]] int real_columns() const;

 private:
  const Scene& scene_;
  bool has_id_;
  bool has_type_;
  bool has_radius_;
  bool has_velocity_;
  bool has_spin_;
  bool has_shapes_;
};

}  // namespace scree
