#include "kernels/detect/shared_pairs.hpp"

namespace scree {

std::vector<TouchPair> find_shared_pairs(const Rules& rules, const SharedBodies& shared,
                                         const std::vector<Pair>& shapes) {
  std::vector<TouchPair> pairs;
  for (const Pair pair : shapes) {
    const SharedShape& ball = shared.shapes[pair.a];
    const SharedBody& body = shared.bodies[ball.body];
    const Vec3d arm = ball.pose.position - body.centre;
    const Sphere sphere{.centre = rules.periodicity.wrapped(ball.pose.position),
                        .radius = ball.shape.radius,
                        .velocity = to_float(body.velocity_at(arm)),
                        .slack = static_cast<float>(body.slack)};
    visit_touches(rules, shared, pair.b, sphere, [&](const Touch& touch) {
      const Vec3d surface = arm - touch.separation.normal * sphere.radius;
      pairs.push_back({{touch.separation, surface, feature_key(pair.a, 0), ball.body}, touch});
    });
  }
  return pairs;
}

}  // namespace scree
