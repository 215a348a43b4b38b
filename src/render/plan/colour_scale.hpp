// Turns a grain's speed, a wall's wear or the like into a colour.
#pragma once

#include "src/render/look/look.hpp"
#include "src/render/plan/overview.hpp"
#include "src/render/wall_recording.hpp"

namespace scree::render {

class ColourScale {
 public:
  /// If the look gives no range, this chooses a rounded one that covers nearly all sampled grains,
  /// or nearly all wall triangles that bear any load.
  ColourScale(const ColourLook& look, const Overview& overview, const Recording& recording);

  /// Null unless the scale colours the walls instead of the grains.
  [[nodiscard]] const WallRecording* walls() const { return walls_ ? &*walls_ : nullptr; }

  [[nodiscard]] Rgb colour_of(const PosedBody& grain) const;
  /// Maps a value to the scale: 0 at its low end and 1 at its high end.
  [[nodiscard]] double place_of(double value) const;
  [[nodiscard]] Rgb colour_at(double place) const;
  /// Round values within the range.
  [[nodiscard]] std::vector<double> ticks() const;
  /// The name of the quantity, with its unit.
  [[nodiscard]] std::string_view title() const;
  /// The state that does not follow from the look, as text for `Plan::digest`.
  [[nodiscard]] std::string description() const;

 private:
  [[nodiscard]] double value_of(const PosedBody& grain) const;
  void choose_range(std::vector<double> values);

  ColourLook look_;
  Vec3d up_;
  std::optional<Frame> layering_;  ///< the frame whose heights assign grains to layers
  std::optional<WallRecording> walls_;
  double low_ = 0;
  double high_ = 1;
};

/// Throws InputError if the frame lacks the column by which the look colours grains.
void require_column_for(const ColourLook& look, const Frame& frame);

/// Rounds a positive value up to 1, 2 or 5 times a power of ten.
double round_step(double value);

}  // namespace scree::render
