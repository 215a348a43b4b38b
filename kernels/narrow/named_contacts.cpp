// The contacts among named bodies, which are few and found on the host.
#include <algorithm>

#include "kernels/narrow/collide.hpp"
#include "kernels/narrow/contact/from_points.hpp"
#include "kernels/narrow/contact/seams.hpp"
#include "kernels/narrow/narrow_phase.hpp"
#include "kernels/narrow/sphere_contacts.hpp"

namespace scree {
namespace {

class NamedCollider {
 public:
  /// Of the spheres in `colliders`, only their number is read.
  explicit NamedCollider(const Colliders& colliders)
      : colliders_(colliders), rules_(colliders.rules), shared_(colliders.shared) {}

  void add_contacts(Pair shapes, std::vector<ShapeContact>& contacts) {
    const Periodicity& periodicity = rules_.periodicity;
    const Index sphere_count = colliders_.spheres.size;
    const Vec3d origin = periodicity.wrapped(shared_.shapes[shapes.a].pose.position);
    const CollisionPair bodies{named_body(periodicity, shared_, shapes.a, sphere_count, origin),
                               named_body(periodicity, shared_, shapes.b, sphere_count, origin),
                               rules_.step};
    if (bodies.a.is_sphere) {
      find_points_of_sphere(origin, bodies);
    } else {
      find_points_of_solid(origin, bodies);
    }
    if (points_.empty()) return;
    const PartContactWriter parts{colliders_, bodies, 0, 0, host_span(points_)};
    const std::size_t first = contacts.size();
    contacts.resize(first + parts.contact_count());
    contacts.resize(first + parts.write(&contacts[first]));
    if (bodies.a.is_sphere) centre_on_sphere(bodies, contacts.back());
  }

 private:
  /// Calls `find(ContactPoints&)`, and again with a larger buffer until all points fit.
  template <class Find>
  void find_points(const Find& find) {
    points_.resize(8);
    for (std::size_t room = 0; room < points_.size();) {
      room = points_.size();
      ContactPoints found{host_span(points_)};
      find(found);
      points_.resize(found.count);
    }
  }

  void find_points_of_sphere(const Vec3d& origin, const CollisionPair& bodies) {
    const Sphere sphere{.centre = origin,
                        .radius = bodies.a.radius,
                        .velocity = to_float(bodies.a.velocity_at({})),
                        .envelope = static_cast<float>(bodies.a.envelope)};
    find_points([&](ContactPoints& found) {
      collide_sphere_and_named(rules_, shared_, bodies.b.shape, sphere, found);
    });
  }

  void find_points_of_solid(const Vec3d& origin, const CollisionPair& bodies) {
    const SharedShape& solid = shared_.shapes[bodies.a.shape];
    const SharedShape& other = shared_.shapes[bodies.b.shape];
    const double reach = bodies.reach(length(bodies.a.velocity.angular) * solid.shape.bound);
    points_.clear();
    if (length(bodies.b.middle) > solid.shape.bound + other.shape.bound + reach) return;
    find_points([&](ContactPoints& found) {
      collide(rules_.periodicity, shared_.geometry, {solid.shape, {{}, solid.pose.orientation}},
              other, origin, bodies.travel(), reach, query_, found);
    });
    std::erase_if(points_, [&](const ContactPoint& point) { return !bodies.may_close(point); });
    for (ContactPoint& point : points_) point.feature = impulse_feature(point.feature);
  }

  const Colliders& colliders_;
  const Rules& rules_;
  const SharedBodies& shared_;
  std::vector<ContactPoint> points_;
  WallQuery query_;
};

}  // namespace

std::vector<ShapeContact> find_named_contacts(const Rules& rules, const SharedBodies& shared,
                                              const std::vector<Pair>& shapes, Index sphere_count) {
  std::vector<ShapeContact> contacts;
  if (shapes.empty()) return contacts;
  const Colliders colliders{rules, {nullptr, sphere_count}, {}, shared};
  NamedCollider collider(colliders);
  for (const Pair pair : shapes) collider.add_contacts(pair, contacts);

  const auto end_a = [](const ShapeContact& contact) { return contact.pair.a; };
  if (!std::ranges::is_sorted(contacts, {}, end_a)) std::ranges::stable_sort(contacts, {}, end_a);
  const Span<ShapeContact> all = host_span(contacts);
  for (Index first = 0, end = 0; first < all.size; first = end) {
    while (end < all.size && end_a(all[end]) == end_a(all[first])) ++end;
    SeamCloser{colliders, all.part(first, end - first)}.close_seams();
  }
  return contacts;
}

}  // namespace scree
