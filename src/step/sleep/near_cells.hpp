// The cells that lie near named bodies, inlets and probes.
#pragma once

#include <functional>
#include <vector>

#include "src/step/interactions.hpp"
#include "src/step/named_bodies.hpp"
#include "src/step/sleep/sleep_state.hpp"

namespace scree {

/// Whether a body is kinematic and at rest in the coming step, so that sleepers may lie on it.
inline bool is_still(const SharedBody& body) {
  return !body.is_free && dot(body.velocity, body.velocity) + dot(body.surface, body.surface) == 0;
}

/// The cells, among those for which `is_wanted` holds, in which a grain could touch a body that is
/// not still. With `looks_ahead`, the grain need only come near.
std::vector<Index> cells_near_moving_bodies(const Model& model, const Interactions& interactions,
                                            const NamedBodies& named, const SleepGrid& grid,
                                            bool looks_ahead,
                                            const std::function<bool(Index)>& is_wanted);

/// The cells around inlets. They stay awake, since a pour looks for room among listed grains only.
std::vector<Index> cells_near_inlets(const Model& model, const SleepGrid& grid);

/// Flags the cells with the grains that probes count, and with all grains that these touch.
std::vector<bool> cells_near_probes(const Model& model, const SleepGrid& grid);

}  // namespace scree
