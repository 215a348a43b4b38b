// Chooses the trials of a calibration, a round at a time.
//
// This is the successive response surface method of Stander and Craig, "On the Robustness of a
// Simple Domain Reduction Scheme for Simulation-Based Optimization". The response of grains to
// their material is a trend plus noise. A surface fitted to many trials finds the trend, where a
// finite difference of two would find the noise.
#pragma once

#include <vector>

namespace scree {

/// A coordinate from 0 to 1 for each key that is fitted.
using TrialPoint = std::vector<double>;

struct Trial {
  TrialPoint point;
  std::vector<double> misses;  ///< signed, one for each target; none if the trial has failed
};

/// The number of a quadratic's coefficients plus one, rounded up to an even number.
int default_round_size(int keys);

/// The points of the next round. `earlier` must be whole rounds and, unless it is empty, have a
/// trial that did not fail.
std::vector<TrialPoint> next_round(const std::vector<Trial>& earlier, int keys, int round_size);

}  // namespace scree
