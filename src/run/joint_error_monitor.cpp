#include "src/run/joint_error_monitor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "src/results/warning_cap.hpp"

namespace scree {
namespace {

constexpr double allowed_share_of_size = 1e-4;
constexpr double least_closing = 0.01;
constexpr std::uint64_t steps_of_patience = 20;
/// The size in metres that is assumed for a body without shapes.
constexpr double nominal_size = 1;

/// The longest side of a box around its shapes. It is infinite for a plane.
double longest_side_of(const BodyTable& body) {
  if (body.shapes.empty()) return nominal_size;
  Box box;
  for (const BodyShape& part : body.shapes) {
    box = combine(box, box_around(part.pose.position, part.shape.bound));
  }
  return longest_side(box);
}

/// The other joints of the shortest kinematic loop through `closing`, if there is one. The world
/// and all bodies that are not free count as one body.
std::vector<std::size_t> loop_through(const Scene& scene, std::size_t closing) {
  const auto ends_of = [&](std::size_t joint) {
    std::array<std::size_t, 2> ends{};
    std::ranges::transform(scene.joints[joint].bodies, ends.begin(), [&](Index body) {
      return body != no_index && is_free(scene.bodies[body]) ? body : scene.bodies.size();
    });
    return ends;
  };
  std::vector<std::vector<std::size_t>> joints_on(scene.bodies.size() + 1);
  for (std::size_t joint = 0; joint < scene.joints.size(); ++joint) {
    for (const std::size_t end : ends_of(joint)) {
      if (joint != closing) joints_on[end].push_back(joint);
    }
  }
  const auto across = [&](std::size_t joint, std::size_t end) {
    return ends_of(joint)[ends_of(joint)[0] == end ? 1 : 0];
  };
  const std::size_t start = ends_of(closing)[0];
  std::map<std::size_t, std::size_t> reached_by{{start, closing}};
  std::vector<std::size_t> queue{start};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const std::size_t body = queue[next];
    for (const std::size_t joint : joints_on[body]) {
      if (reached_by.emplace(across(joint, body), joint).second)
        queue.push_back(across(joint, body));
    }
  }
  std::vector<std::size_t> loop;
  for (std::size_t body = ends_of(closing)[1]; body != start && reached_by.contains(body);
       body = across(loop.back(), body)) {
    loop.push_back(reached_by[body]);
  }
  return loop;
}

}  // namespace

JointErrorMonitor::JointErrorMonitor(const Scene& scene) : scene_(scene) {
  std::vector<double> sizes(scene.bodies.size());
  std::ranges::transform(scene.bodies, sizes.begin(), longest_side_of);
  for (const JointTable& joint : scene.joints) {
    double size = infinity;
    for (const Index body : joint.bodies) {
      if (body != no_index) size = min(size, sizes[body]);
    }
    joints_.push_back({allowed_share_of_size * (size < infinity ? size : nominal_size)});
  }
}

std::optional<std::string> JointErrorMonitor::check(const StepReport& report) {
  if (has_warned_) return std::nullopt;
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    Watched& joint = joints_[i];
    const double error = report.joints[i].error;
    if (error <= joint.allowed) {
      joint.steps = 0;
    } else if (joint.steps == 0 || error <= (1 - least_closing) * joint.error_then) {
      joint = {joint.allowed, error, 1};
    } else if (++joint.steps >= steps_of_patience) {
      has_warned_ = true;
    }
  }
  return has_warned_ ? std::optional(warning(report)) : std::nullopt;
}

// Names all joints that are apart, since the other side of a contradiction may have come apart a
// little later.
std::string JointErrorMonitor::warning(const StepReport& report) const {
  std::vector<std::size_t> apart;
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    if (joints_[i].steps > 0) apart.push_back(i);
  }
  std::ranges::stable_sort(apart, std::greater{}, [&](std::size_t i) {
    return std::pair(joints_[i].steps, report.joints[i].error);
  });
  // The solve may leave the whole of a loop's error in one of its joints.
  for (const std::size_t i : loop_through(scene_, apart[0])) {
    if (joints_[i].steps == 0) apart.push_back(i);
  }
  std::vector<std::string> named;
  for (const std::size_t i : std::span(apart).first(min(apart.size(), most_similar_warnings))) {
    named.push_back(
        fmt::format("joint.{} by {:.2g} m", scene_.joints[i].name, report.joints[i].error));
  }
  if (apart.size() > most_similar_warnings)
    named.push_back(fmt::format("and {} more", apart.size() - most_similar_warnings));
  return fmt::format(
      "{}: at t = {:g} s, joints have been apart for {} steps without closing: {}. They contradict "
      "each other, a motion or a contact; or else they need a shorter time.step, or their contacts "
      "more solver.iterations",
      scene_.joints[apart[0]].place, report.time, steps_of_patience, fmt::join(named, ", "));
}

}  // namespace scree
