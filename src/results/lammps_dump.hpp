// Frames in the text format of LAMMPS's `dump custom`, which OVITO reads.
#pragma once

#include <string>

#include "kernels/bodies/grain.hpp"
#include "src/scene/scene.hpp"
#include "src/step/report.hpp"

namespace scree {

/// Formats a dump, with only the columns that the scene selects for its frames. The scene must
/// outlive this object.
class DumpFormat {
 public:
  explicit DumpFormat(const Scene& scene);

  /// The header of a dump. Its box is the periodic cell along periodic axes, and otherwise
  /// `bounds`.
  [[nodiscard]] std::string head(const StepReport& report, std::uint64_t count, Box bounds) const;
  /// Whether `text` holds a header of `head`, with any selection of columns.
  static bool is_head(std::string_view text);
  void append_row(std::string& rows, const Grain& grain) const;
  /// The number of floating-point columns in a row.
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
