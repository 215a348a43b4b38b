// Checks that a GPU reproduces the CPU's results bit for bit, before a run relies on it.
#pragma once

#include "src/step/model.hpp"
#include "src/step/rank_context.hpp"

namespace scree {

/// Collective. Takes a few steps of small scenes that need the same kernels as the model's, on each
/// rank's GPU and on its CPU, and then across all ranks. Throws a RunError if any result differs.
void test_gpus(const Model& model, const RankContext& context);

}  // namespace scree
