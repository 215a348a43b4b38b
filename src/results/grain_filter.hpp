// Selects the grains of a frame, by random sampling and by region.
#pragma once

#include <optional>

#include "kernels/bodies/grain.hpp"
#include "src/scene/scene.hpp"
#include "src/setup/shuffle.hpp"

namespace scree {

class GrainFilter {
 public:
  explicit GrainFilter(const FrameSelection& selection) : sample_(selection.sample) {
    if (selection.region) volume_.emplace(*selection.region);
  }

  [[nodiscard]] bool keeps(const Grain& grain) const {
    return draw_of(grain.id) < sample_ &&
           (!volume_ || volume_->holds(volume_->to_local(grain.position), 0));
  }

 private:
  /// A pseudo-random number in [0, 1): output number `id` of SplitMix64. Taking every nth id
  /// instead would alias with the rows of a lattice.
  static double draw_of(BodyId id) {
    return static_cast<double>(scramble((id + 1) * 0x9e3779b97f4a7c15) >> 11U) * 0x1p-53;
  }

  double sample_;
  std::optional<Volume> volume_;
};

}  // namespace scree
