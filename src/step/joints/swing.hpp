// Bounds the frequency at which a mechanism's bodies swing under the forces of their joints.
//
// A light link alone would swing fast. One that a joint pins to the ground, or to something heavy,
// has to carry its mass round that pin, and swings slowly. So each body's mobility is taken with
// the joints that lead to it from the ground, or else from the heaviest body.
#pragma once

#include <span>
#include <vector>

#include "src/step/joints/joint.hpp"
#include "src/step/joints/mechanisms.hpp"

namespace scree {

class SpanningTree {
 public:
  SpanningTree(const Linkage& linkage, std::span<const Joint> joints,
               std::span<const NamedBody> bodies);

  /// Whether ω² × the unit of mass is certainly at most `most`, for every mode of swinging.
  /// `stiffnesses` has one for each named body.
  [[nodiscard]] bool swings_within(double most, std::span<const Joint> joints,
                                   std::span<const NamedBody> bodies,
                                   std::span<const Tensor> stiffnesses) const;

 private:
  struct Branch {
    Index body;
    Index joint;   ///< the joint to its parent; `no_index` for a root
    Index parent;  ///< an earlier branch, or `no_index`
  };

  std::vector<Branch> branches_;
};

}  // namespace scree
