// Converts the inner layers' reports to the plain structs of the public interface.
#pragma once

#include <scree/simulation.hpp>

#include "src/step/simulation.hpp"

namespace scree {

api::StepState state_of(const StepReport& report, const Tally& tally);
api::BodyState state_of(const BodyReport& body);
api::JointState state_of(const JointReport& joint);
api::ProbeState state_of(const Means& means);
api::CellState state_of(const CellReport& cell);

/// Collective. Throws InputError for a grid that a `[field.NAME]` could not have.
std::vector<api::ProbeState> field_of(const Simulation& simulation, const api::Vector& low,
                                      const api::Vector& high, const std::array<int, 3>& cells);

// Collective over `ranks`, which may be this process alone.
std::vector<api::GrainState> grains_of(const Simulation& simulation, const Communicator& ranks);
std::vector<api::GrainArray> grain_arrays_of(const Simulation& simulation,
                                             const Communicator& ranks);
std::vector<api::ContactState> contacts_of(const Simulation& simulation, const Communicator& ranks);

}  // namespace scree
