// How a sleeping bed's weight reaches the named bodies that it lies on: its supports.
//
// A support carries its frozen contacts with sleepers. It also carries any load added since they
// froze, which is each cell's imbalance. So all supports together carry the exact load.
#pragma once

#include "kernels/sleep/cell_sums.hpp"
#include "src/step/detection.hpp"
#include "src/step/sleep/sleep_state.hpp"

namespace scree {

/// Collective. Adds the loads of the cells that have `fallen_asleep`, from their last contacts.
void add_support_loads(const RankContext& context, const NeighbourList& list,
                       const NamedBodies& named, const Contacts& contacts, ForceQuantum quantum,
                       double kick, const std::vector<bool>& fallen_asleep, SleepState& state);

/// Gives each sleeping cell the nearest support that sleeping cells join it to, and prefers one
/// that pushes upwards. A cell without any would hang in the air, and is woken.
void assign_supports(const Vec3d& gravity, SleepState& state);

/// The sleepers' load on each named body of this rank. No cell sleeps beside a free body, so every
/// support lives on all ranks.
std::vector<Screw> loads_on_supports(const SleepState& state, const NamedBodies& named);

/// The part of those forces that no frozen contact carries, by the number of the body.
std::vector<Vec3d> imbalances_on_supports(const SleepState& state, std::size_t body_count);

}  // namespace scree
