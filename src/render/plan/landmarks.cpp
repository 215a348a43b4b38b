// Chooses what the camera has to keep in the picture.
#include <algorithm>

#include "src/render/plan/plan.hpp"

namespace scree::render {
namespace {

constexpr std::size_t many_bodies = 1000;

class LandmarkFinder {
 public:
  LandmarkFinder(const Overview& overview, const Plan& plan) : overview_(overview), plan_(plan) {}

  [[nodiscard]] std::vector<Landmark> of_everything() const {
    std::vector<Landmark> contents;
    std::vector<Landmark> walls;
    for (const FrameSample& sample : overview_.samples) {
      for (const PosedBody& grain : sample.grains) {
        if (plan_.finishes[grain.group].is_visible)
          contents.push_back({grain.pose.position, grain.radius});
      }
      for (const PosedBody& body : sample.bodies) {
        const Finish& finish = plan_.finishes[body.group];
        if (finish.is_visible) add(body, sample, finish.is_container ? walls : contents);
      }
    }
    if (!contents.empty()) lower_rims(walls, contents);
    contents.insert(contents.end(), walls.begin(), walls.end());
    return contents;
  }

  /// The landmarks of the followed body and of the free bodies that always stay near it, which are
  /// taken to be the other parts of its machine.
  [[nodiscard]] std::vector<Landmark> around(Index followed) const {
    std::vector<double> furthest(plan_.finishes.size());
    for (const FrameSample& sample : overview_.samples) {
      for (const PosedBody& body : sample.bodies) {
        const double apart = length(body.pose.position - sample.followed) + reach_of(body.group);
        furthest[body.group] = max(furthest[body.group], apart);
      }
    }
    std::vector<Landmark> landmarks;
    for (const FrameSample& sample : overview_.samples) {
      for (const PosedBody& body : sample.bodies) {
        const bool is_part =
            plan_.look.catalogue.groups[body.group].kind == GroupInfo::Kind::free &&
            furthest[body.group] < 2.5 * reach_of(followed);
        if (is_part || body.group == followed) add(body, sample, landmarks);
      }
    }
    // The landmarks are enlarged, so that some of the surroundings show too.
    if (landmarks.empty()) return {{{}, 16 * overview_.tick()}};
    for (Landmark& landmark : landmarks) landmark.radius += 0.25 * reach_of(followed);
    return landmarks;
  }

 private:
  [[nodiscard]] const std::vector<Vec3d>& outline(Index group) const {
    return overview_.outlines[plan_.look.catalogue.groups[group].form];
  }

  [[nodiscard]] double reach_of(Index group) const {
    double reach = 0;
    for (const Vec3d& point : outline(group)) reach = max(reach, length(point));
    return reach;
  }

  void add(const PosedBody& body, const FrameSample& sample, std::vector<Landmark>& to) const {
    const Pose pose{body.pose.position - sample.followed, body.pose.orientation};
    if (sample.bodies.size() > many_bodies &&
        plan_.look.catalogue.groups[body.group].kind == GroupInfo::Kind::free) {
      to.push_back({pose.position, reach_of(body.group)});
      return;
    }
    for (const Vec3d& point : outline(body.group)) to.push_back({to_world(pose, point), 0});
  }

  /// Lowers the landmarks of walls that rise far above their contents, so their tops may be
  /// cropped.
  void lower_rims(std::vector<Landmark>& walls, const std::vector<Landmark>& contents) const {
    Box box;
    double top = -infinity;
    for (const Landmark& landmark : contents) {
      box = combine(box, box_around(landmark.centre, landmark.radius));
      top = max(top, dot(landmark.centre, plan_.up) + landmark.radius);
    }
    const auto height_of = [&](const Landmark& each) { return dot(each.centre, plan_.up) - top; };
    const auto towers = [&](const Landmark& each) { return height_of(each) > longest_side(box); };
    if (std::ranges::none_of(walls, towers)) return;
    for (Landmark& landmark : walls)
      landmark.centre += plan_.up * min(0.0, 0.1 * longest_side(box) - height_of(landmark));
  }

  const Overview& overview_;
  const Plan& plan_;
};

}  // namespace

std::vector<Landmark> landmarks_of(const Overview& overview, const Plan& plan) {
  const LandmarkFinder finder(overview, plan);
  if (plan.look.camera.follow != no_index) return finder.around(plan.look.camera.follow);
  std::vector<Landmark> landmarks = finder.of_everything();
  if (landmarks.empty()) return {{overview.middle(), longest_side(overview.bounds) / 2}};
  return landmarks;
}

}  // namespace scree::render
