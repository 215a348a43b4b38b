// All of Scree's C++ interface. Units are SI, angles are radians, and vectors are in world axes.
#pragma once

#include <scree/errors.hpp>
#include <scree/scene.hpp>
#include <scree/simulation.hpp>
#include <scree/state.hpp>

namespace scree {
using namespace api;  // NOLINT(google-build-using-namespace): users write scree::Scene
}
