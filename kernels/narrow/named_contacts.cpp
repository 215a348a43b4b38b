// The contacts among named bodies, which are few and found on the host.
#include "kernels/detect/simple_contacts.hpp"
#include "kernels/narrow/collide.hpp"
#include "kernels/narrow/collision_pair.hpp"
#include "kernels/narrow/curvature.hpp"
#include "kernels/narrow/narrow_phase.hpp"

namespace scree {
namespace {

class NamedCollider {
 public:
  NamedCollider(const Rules& rules, const SharedBodies& shared, Index sphere_count)
      : rules_(rules), shared_(shared), sphere_count_(sphere_count) {}

  void add_contacts(Pair shapes, std::vector<ShapeContact>& contacts) {
    const Periodicity& periodicity = rules_.periodicity;
    const Vec3d origin = periodicity.wrapped(shared_.shapes[shapes.a].pose.position);
    const CollisionPair bodies{named_body(periodicity, shared_, shapes.a, sphere_count_, origin),
                               named_body(periodicity, shared_, shapes.b, sphere_count_, origin),
                               rules_.step};
    if (is_plain(shapes)) return add_contacts_of_sphere(shapes, origin, bodies, contacts);
    points_.clear();
    find_points_of_solid(shapes, origin, bodies);
    for (ContactPoint& point : points_) point.feature = impulse_feature(point.feature);
    for (Index k = 0; k < points_.size(); ++k)
      contacts.push_back(bodies.contact(host_span(points_), k, rules_.margin));
  }

 private:
  /// Whether they are a sphere and a shape that it meets in closed form.
  [[nodiscard]] bool is_plain(Pair shapes) const {
    const SharedShape& a = shared_.shapes[shapes.a];
    const SharedShape& b = shared_.shapes[shapes.b];
    return a.shape.type == ShapeType::sphere && is_simple(b.shape);
  }

  void add_contacts_of_sphere(Pair shapes, const Vec3d& origin, const CollisionPair& bodies,
                              std::vector<ShapeContact>& contacts) const {
    const SharedShape& ball = shared_.shapes[shapes.a];
    const SharedBody& body = shared_.bodies[ball.body];
    const Sphere sphere{.centre = origin,
                        .radius = ball.shape.radius,
                        .velocity = to_float(body.velocity_at(ball.pose.position - body.centre)),
                        .slack = static_cast<float>(body.slack)};
    visit_simple_contacts(rules_, shared_, shapes.b, sphere, [&](const SimpleContact& touch) {
      const SeparatingPlane& plane = touch.separation;
      const ContactPoint point{plane.normal, plane.gap, plane.normal * -sphere.radius,
                               impulse_feature(static_cast<Index>(touch.key))};
      contacts.push_back(bodies.contact({&point, 1}, 0, rules_.margin));
      contacts.back().arm_b = touch.arm;
    });
  }

  void find_points_of_solid(Pair shapes, const Vec3d& origin, const CollisionPair& bodies) {
    const SharedShape& solid = shared_.shapes[shapes.a];
    const SharedShape& other = shared_.shapes[shapes.b];
    const double reach = bodies.reach(length(bodies.a.velocity.angular) * solid.shape.bound);
    if (length(offset_of(rules_.periodicity, other, origin)) >
        solid.shape.bound + other.shape.bound + reach)
      return;

    points_.resize(8);
    for (std::size_t room = 0; room < points_.size();) {
      room = points_.size();
      ContactPoints found{host_span(points_)};
      collide(rules_.periodicity, shared_.geometry, {solid.shape, {{}, solid.pose.orientation}},
              other, origin, bodies.travel(), reach, query_, found);
      points_.resize(found.count);
    }
    std::erase_if(points_, [&](const ContactPoint& point) { return !bodies.may_close(point); });
  }

  const Rules& rules_;
  const SharedBodies& shared_;
  Index sphere_count_;
  std::vector<ContactPoint> points_;
  WallQuery query_;
};

}  // namespace

std::vector<ShapeContact> find_named_contacts(const Rules& rules, const SharedBodies& shared,
                                              const std::vector<Pair>& shapes, Index sphere_count) {
  std::vector<ShapeContact> contacts;
  if (shapes.empty()) return contacts;
  NamedCollider collider(rules, shared, sphere_count);
  for (const Pair pair : shapes) {
    const auto first = static_cast<Index>(contacts.size());
    collider.add_contacts(pair, contacts);
    const SharedShape& a = shared.shapes[pair.a];
    const SharedShape& b = shared.shapes[pair.b];
    const Span<ShapeContact> all = host_span(contacts);
    if (rules.has_elasticity)
      set_hertz_radii({a.shape, a.pose}, {b.shape, b.pose}, all.part(first, all.size - first));
  }
  return contacts;
}

}  // namespace scree
