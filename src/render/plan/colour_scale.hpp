// Turns a grain's speed, a wall's wear or the like into a colour.
#pragma once

#include "src/render/look/look.hpp"
#include "src/render/plan/overview.hpp"
#include "src/render/wall_footage.hpp"

namespace scree::render {

class ColourScale {
 public:
  /// Without a range in the look, it takes a round one that holds nearly all grains of the
  /// overview, or nearly all triangles that bear any load.
  ColourScale(const ColourLook& look, const Overview& overview, const Footage& footage);

  /// Null unless it colours those, and not the grains.
  [[nodiscard]] const WallFootage* walls() const { return walls_ ? &*walls_ : nullptr; }

  [[nodiscard]] Rgb colour_of(const Posed& grain) const;
  /// From 0 at the low end to 1 at the high one.
  [[nodiscard]] double place_of(double value) const;
  [[nodiscard]] Rgb colour_at(double place) const;
  /// Round values within the range.
  [[nodiscard]] std::vector<double> ticks() const;
  /// With its unit.
  [[nodiscard]] std::string_view title() const;
  /// All that the look does not say about it.
  [[nodiscard]] std::string description() const;

 private:
  [[nodiscard]] double value_of(const Posed& grain) const;
  void choose_range(std::vector<double> values);

  ColourLook look_;
  Vec3d up_;
  std::optional<Frame> layering_;  ///< where each grain's height decides its layer
  std::optional<WallFootage> walls_;
  double low_ = 0;
  double high_ = 1;
};

/// Throws InputError if the frame lacks the column by which the look colours grains.
void require_column_for(const ColourLook& look, const Frame& frame);

/// The least of 1, 2 and 5 times a power of ten that is no less than a positive value.
double round_step(double value);

}  // namespace scree::render
