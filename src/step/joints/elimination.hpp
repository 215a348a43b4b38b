// The elimination order of a mechanism's joints, for its sparse factorisation.
#pragma once

#include <array>
#include <vector>

#include "src/step/joints/mechanisms.hpp"

namespace scree {

/// A node of the elimination tree, from which a Front is made. Its *handles* are the bodies that
/// have further joints.
struct Subassembly {
  std::vector<Index> joints;
  std::vector<Index> handles;
  std::array<Index, 2> children{no_index, no_index};  ///< earlier in the list
  Index level = 0;
  std::uint64_t entry_count = 0;  ///< of its matrix
};

/// The most entries that the fronts of all mechanisms may have.
inline constexpr std::uint64_t most_front_entries = 1U << 28U;

/// The elimination tree of a mechanism from `Mechanisms::in_scene`, level by level. The order is
/// minimum degree: it always joins the two subassemblies that leave the fewest handles. Among
/// equals it takes the lowest in the tree, which halves a chain with each level. It stops early
/// once it has passed `most_front_entries`.
std::vector<Subassembly> elimination_tree(const Scene& scene, const Linkage& linkage);

}  // namespace scree
