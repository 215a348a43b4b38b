#include "src/render/plan/colour_scale.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace scree::render {

using By = ColourLook::By;

ColourScale::ColourScale(const ColourLook& look, const Overview& overview,
                         const Recording& recording)
    : look_(look), up_(overview.up) {
  std::vector<double> values;
  if (look.by == By::layer) {
    const auto nearest = std::ranges::min_element(
        recording.frames, {},
        [&](const vtk::CollectionEntry& each) { return std::fabs(each.time - look.layer_time); });
    layering_ = recording.frame(static_cast<std::size_t>(nearest - recording.frames.begin()));
    require_column_for(look, *layering_);
    for (const PosedBody& grain : sample_of(*layering_)) values.push_back(value_of(grain));
  } else if (look.is_of_walls()) {
    walls_.emplace(recording, std::string(ColourLook::words.at(static_cast<std::size_t>(look.by))));
    for (const FrameSample& sample : overview.samples) {
      for (const Index group : walls_->groups()) {
        std::ranges::copy_if(walls_->at(group, sample.time).values, std::back_inserter(values),
                             [](double value) { return value > 0; });
      }
    }
  } else {
    for (const FrameSample& sample : overview.samples) {
      for (const PosedBody& grain : sample.grains) values.push_back(value_of(grain));
    }
  }
  if (look.range) {
    low_ = look.range->front();
    high_ = look.range->back();
  } else {
    choose_range(std::move(values));
  }
}

void ColourScale::choose_range(std::vector<double> values) {
  if (look_.is_logarithmic) {
    std::erase_if(values, [](double value) { return value < 1e-30; });
    if (values.empty()) values.push_back(1);
    high_ = round_step(quantile(values, 0.995));
    low_ = std::pow(10, std::floor(std::log10(quantile(values, 0.05))));
    low_ = clamp(low_, high_ / 1e4, high_ / 10);
    return;
  }
  if (values.empty()) return;
  // Magnitudes are cut at the 99th percentile. Otherwise a few impacts or flying grains would
  // stretch the range, and leave one colour for all the others.
  const bool is_magnitude = look_.by <= By::spin || look_.is_of_walls();
  low_ = is_magnitude ? 0 : quantile(values, 0);
  high_ = quantile(values, is_magnitude ? 0.99 : 1);
  if (high_ - low_ <= 1e-9 * std::fabs(high_) + 1e-30) {
    high_ = low_ + (low_ == 0 ? 1 : std::fabs(low_));
  }
  const double step = round_step((high_ - low_) / (layering_ ? 50 : 10));
  low_ = std::floor(low_ / step) * step;
  high_ = std::ceil(high_ / step) * step;
}

double ColourScale::value_of(const PosedBody& grain) const {
  switch (look_.by) {
    case By::speed:
      return grain.speed;
    case By::force:
      return grain.force;
    case By::spin:
      return grain.spin;
    case By::radius:
      return grain.radius;
    case By::layer:
      if (const auto then = layering_->find_grain(grain.id)) return dot(then->pose.position, up_);
      return infinity;  // it was poured on top later
    default:
      return dot(grain.pose.position, up_);
  }
}

double ColourScale::place_of(double value) const {
  const double held = clamp(value, low_, high_);
  if (look_.is_logarithmic) return std::log(held / low_) / std::log(high_ / low_);
  return (held - low_) / (high_ - low_);
}

Rgb ColourScale::colour_at(double place) const {
  return look_.map.at(layering_ ? std::floor(place * look_.layers) / (look_.layers - 1) : place);
}

Rgb ColourScale::colour_of(const PosedBody& grain) const {
  return colour_at(place_of(value_of(grain)));
}

std::vector<double> ColourScale::ticks() const {
  const bool has_decades = look_.is_logarithmic && high_ >= 10 * low_;
  const double low = has_decades ? std::log10(low_) : low_;
  const double high = has_decades ? std::log10(high_) : high_;
  const double step = max(round_step((high - low) / 6), has_decades ? 1.0 : 0.0);
  std::vector<double> ticks;
  for (auto i = std::llround(std::ceil(low / step - 1e-6));; ++i) {
    const double tick = static_cast<double>(i) * step;
    if (tick > high + 1e-6 * step) return ticks;
    ticks.push_back(has_decades ? std::pow(10, tick) : tick);
  }
}

std::string_view ColourScale::title() const {
  constexpr std::array<std::string_view, ColourLook::words.size()> titles{
      "",          "speed (m/s)",   "force (N)",  "spin (rad/s)",   "radius (m)", "height (m)",
      "layer (m)", "pressure (Pa)", "shear (Pa)", "impacts (J/m²)", "wear (m)"};
  return titles.at(static_cast<std::size_t>(look_.by));
}

std::string ColourScale::description() const {
  return fmt::format("{} {} {}", low_ + 0, high_ + 0, layering_ ? layering_->digest() : 0);
}

void require_column_for(const ColourLook& look, const Frame& frame) {
  if (look.by == By::speed) frame.require_column("velocity", "colouring by speed");
  if (look.by == By::force) frame.require_column("normal_force", "colouring by force");
  if (look.by == By::spin) frame.require_column("angular_velocity", "colouring by spin");
  if (look.by == By::layer) frame.require_column("id", "colouring by layer");
}

double round_step(double value) {
  const double decade = std::pow(10, std::floor(std::log10(value)));
  for (const double factor : {1, 2, 5}) {
    if (value <= factor * decade * (1 + 1e-9)) return factor * decade;
  }
  return 10 * decade;
}

}  // namespace scree::render
