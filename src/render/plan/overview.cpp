#include "src/render/plan/overview.hpp"

#include <algorithm>
#include <bit>

#include "src/render/trace/prototypes.hpp"

namespace scree::render {
namespace {

constexpr std::size_t most_sampled_frames = 32;
constexpr std::size_t most_sampled_grains = 2000;

/// Drops outliers, so that a grain that bounced out and falls for ever does not shrink all the
/// others to a dot.
void drop_strays(std::vector<FrameSample>& samples) {
  Box most;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> places;
    for (const FrameSample& sample : samples) {
      for (const PosedBody& grain : sample.grains) places.push_back(grain.pose.position[axis]);
    }
    if (places.empty()) return;
    most.low[axis] = quantile(places, 0.01);
    most.high[axis] = quantile(places, 0.99);
  }
  const Vec3d padding = Vec3d{1, 1, 1} * (0.15 * longest_side(most));
  const Box fence{most.low - padding, most.high + padding};
  for (FrameSample& sample : samples) {
    std::erase_if(sample.grains, [&](const PosedBody& grain) {
      return !intersect(fence, box_around(grain.pose.position, grain.radius));
    });
  }
}

Box bounds_of(const Overview& overview, const GroupCatalogue& catalogue) {
  Box bounds;
  for (const FrameSample& sample : overview.samples) {
    for (const PosedBody& grain : sample.grains)
      bounds = combine(bounds, box_around(grain.pose.position, grain.radius));
    for (const PosedBody& body : sample.bodies) {
      for (const Vec3d& point : overview.outlines[catalogue.groups[body.group].form])
        bounds = combine(bounds, box_around(to_world(body.pose, point), 0));
    }
  }
  return longest_side(bounds) > 0 ? bounds : box_around({}, 1);
}

}  // namespace

double Overview::tick() const { return std::ldexp(1.0, std::ilogb(longest_side(bounds) / 64)); }

Vec3d Overview::middle() const {
  Vec3d point = (bounds.low + bounds.high) / 2.0;
  // Adding 0 turns -0 into 0.
  for (int axis = 0; axis < 3; ++axis) point[axis] = std::round(point[axis] / tick()) * tick() + 0;
  return point;
}

std::vector<PosedBody> sample_of(const Frame& frame) {
  const std::size_t count = frame.grain_count();
  std::vector<PosedBody> grains;
  for (std::size_t i = 0; i < min(count, most_sampled_grains); ++i) {
    // A golden-ratio sequence, since equal strides could alias with the rows of a lattice.
    const double place = std::fmod(0.6180339887498949 * static_cast<double>(i), 1.0);
    const auto chosen = static_cast<std::size_t>(place * static_cast<double>(count));
    grains.push_back(frame.grain(count <= most_sampled_grains ? i : chosen));
  }
  return grains;
}

Overview overview_of(const Recording& recording, std::span<const std::size_t> frames,
                     Index follow) {
  const GroupCatalogue& catalogue = recording.catalogue;
  Overview overview;
  // With a stride that is a power of two, a run that has grown samples mostly the same frames.
  const std::size_t stride =
      std::bit_ceil((frames.size() + most_sampled_frames - 1) / most_sampled_frames);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (i % stride != 0 && i + 1 < frames.size()) continue;
    const Frame frame = recording.frame(frames[i]);
    overview.samples.push_back({sample_of(frame), frame.bodies(),
                                follow == no_index ? Vec3d{} : frame.pose_of(follow).position,
                                recording.frames[frames[i]].time});
  }
  drop_strays(overview.samples);
  for (const Form& form : catalogue.forms) overview.outlines.push_back(outline_of(form));
  overview.bounds = bounds_of(overview, catalogue);
  overview.up = catalogue.gravity == Vec3d{} ? Vec3d{0, 0, 1} : nearest_axis(-catalogue.gravity);
  return overview;
}

Vec3d nearest_axis(const Vec3d& direction) {
  int nearest = 2;
  for (const int axis : {1, 0}) {
    if (std::fabs(direction[axis]) > std::fabs(direction[nearest])) nearest = axis;
  }
  Vec3d along;
  along[nearest] = direction[nearest] < 0 ? -1 : 1;
  return along;
}

double quantile(std::vector<double> values, double share) {
  const auto nth = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

}  // namespace scree::render
