// Chooses the trials of a calibration, a round at a time.
//
// This is the successive response surface method of Stander and Craig, "On the Robustness of a
// Simple Domain Reduction Scheme for Simulation-Based Optimization". Grains answer a change of
// their material with a trend and a scatter. A surface through many trials finds the trend, where
// the difference of two would find the scatter.
#pragma once

#include <vector>

namespace scree {

/// A coordinate from 0 to 1 for each key that is fitted.
using TrialPoint = std::vector<double>;

struct Trial {
  TrialPoint point;
  std::vector<double> misses;  ///< signed, one for each target; none if the trial has failed
};

/// Enough trials for a quadratic and one more, and even.
int default_round_size(int keys);

/// The `earlier` trials are whole rounds. If there are any, one at least has not failed.
std::vector<TrialPoint> next_round(const std::vector<Trial>& earlier, int keys, int round_size);

}  // namespace scree
