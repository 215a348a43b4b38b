// The cells that lie near named bodies, inlets and probes.
#pragma once

#include <functional>
#include <vector>

#include "src/step/interactions.hpp"
#include "src/step/named_bodies.hpp"
#include "src/step/sleep/sleep_state.hpp"

namespace scree {

/// Whether sleepers may lie on it in the coming step.
inline bool is_still(const SharedBody& body) {
  return !body.is_free && dot(body.velocity, body.velocity) + dot(body.surface, body.surface) == 0;
}

/// Of the cells that `is_wanted` holds for, those with a place at which a grain could touch a body
/// that is not still. With `looks_ahead`, it need only come near.
std::vector<Index> cells_near_moving_bodies(const Model& model, const Interactions& interactions,
                                            const NamedBodies& named, const SleepGrid& grid,
                                            bool looks_ahead,
                                            const std::function<bool(Index)>& is_wanted);

/// A pour looks for room among the grains that are listed.
std::vector<Index> cells_near_inlets(const Model& model, const SleepGrid& grid);

/// Flags those with the grains that probes count, and with all that these touch.
std::vector<bool> cells_near_probes(const Model& model, const SleepGrid& grid);

}  // namespace scree
