#include "src/sweep/calibration/calibration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/scene/wording.hpp"
#include "src/sweep/measures/arithmetic.hpp"

namespace scree {
namespace {

/// A range of two decades or more is searched evenly in its logarithm.
bool is_logarithmic(const FittedKey& range) {
  return range.low > 0 && range.high >= 99.9 * range.low;
}

double share_of_range(const FittedKey& range, double value) {
  return is_logarithmic(range) ? std::log(value / range.low) / std::log(range.high / range.low)
                               : (value - range.low) / (range.high - range.low);
}

double value_in_range(const FittedKey& range, double share) {
  return is_logarithmic(range) ? range.low * std::pow(range.high / range.low, share)
                               : std::lerp(range.low, range.high, share);
}

/// Formats a value with enough digits to resolve a millionth of the range.
std::string trial_text(const FittedKey& range, double value) {
  const double size = std::max(std::fabs(range.low), std::fabs(range.high));
  const int digits = 6 + static_cast<int>(std::log10(size / (range.high - range.low)));
  return fmt::format("{:.{}g}", value, digits);
}

std::vector<double> signed_misses(const std::vector<MeasuredTarget>& targets,
                                  MeasuredValues measured) {
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const double wanted = targets[i].value;
    measured[i] = (measured[i] - wanted) / std::fabs(wanted);
  }
  return measured;
}

}  // namespace

FittedKey parse_fitted_key(std::string_view option) {
  const std::string place = "--fit " + excerpt(option);
  const std::size_t equals = option.find('=');
  const std::size_t colon = option.find(':', equals);
  if (colon == std::string_view::npos || trimmed(option.substr(0, equals)).empty())
    throw InputError(place, "write KEY=LOW:HIGH, such as material.sand.friction=0.2:0.8");
  FittedKey fitted{std::string(trimmed(option.substr(0, equals))),
                   evaluate_arithmetic(option.substr(equals + 1, colon - equals - 1), place),
                   evaluate_arithmetic(option.substr(colon + 1), place)};
  if (fitted.low >= fitted.high) throw InputError(place, "the second bound must be the higher");
  return fitted;
}

MeasuredTarget parse_target(std::string_view option) {
  const std::string place = "--target " + excerpt(option);
  const std::size_t equals = option.rfind('=');
  if (equals == std::string_view::npos)
    throw InputError(place, "write MEASURE=VALUE, such as repose_degrees=31");
  const double value = evaluate_arithmetic(option.substr(equals + 1), place);
  if (value == 0) {
    throw InputError(place,
                     "a miss is a share of its target, so that cannot be 0. Add a typical size to "
                     "both sides, as in \"last.body.lid.z + 0.1=0.1\"");
  }
  return {std::string(trimmed(option.substr(0, equals))), value};
}

std::string Calibration::as_options() const {
  std::string options;
  for (const auto& [key, low, high] : fitted)
    options += fmt::format("--fit {}={}:{} ", key, low, high);
  for (const auto& [measure, value] : targets)
    options += fmt::format("--target {}={} ", measure, value);
  return options + fmt::format("--trials-per-round {}", round_size);
}

CaseGrid Calibration::grid_of(std::span<const double> values) const {
  std::vector<VariedKey> keys;
  keys.reserve(fitted.size());
  for (const FittedKey& range : fitted) keys.push_back({range.key, {}});
  for (std::size_t i = 0; i < values.size(); ++i)
    keys[i % keys.size()].values.push_back(trial_text(fitted[i % keys.size()], values[i]));
  return CaseGrid(std::move(keys), CaseGrid::Kind::trials);
}

std::vector<double> Calibration::values_in(const CaseGrid& grid) const {
  std::vector<double> values;
  for (const int number : grid.numbers()) {
    for (const std::string& text : grid.values_of(number))
      values.push_back(evaluate_arithmetic(text, "the values of " + grid.name_of(number)));
  }
  return values;
}

std::vector<double> Calibration::with_next_round(
    std::vector<double> values, const std::vector<MeasuredValues>& measured) const {
  std::vector<Trial> trials(measured.size());
  auto value = values.begin();
  for (std::size_t i = 0; i < trials.size(); ++i) {
    for (const FittedKey& range : fitted)
      trials[i].point.push_back(share_of_range(range, *value++));
    if (!std::isnan(miss_of(measured[i]))) trials[i].misses = signed_misses(targets, measured[i]);
  }
  for (const TrialPoint& point : next_round(trials, static_cast<int>(fitted.size()), round_size)) {
    for (std::size_t i = 0; i < point.size(); ++i)
      values.push_back(value_in_range(fitted[i], point[i]));
  }
  return values;
}

double Calibration::miss_of(const MeasuredValues& measured) const {
  double sum = 0;
  for (const double miss : signed_misses(targets, measured)) sum += miss * miss;
  return std::sqrt(sum / static_cast<double>(targets.size()));
}

std::optional<int> Calibration::best_of(const std::vector<MeasuredValues>& measured) const {
  std::optional<int> best;
  double least = INFINITY;
  for (std::size_t i = 0; i < measured.size(); ++i) {
    if (!(miss_of(measured[i]) < least)) continue;
    least = miss_of(measured[i]);
    best = static_cast<int>(i) + 1;
  }
  return best;
}

}  // namespace scree
