#include "src/step/touching.hpp"

#include "kernels/device/on_host.hpp"

namespace scree {
namespace {

struct End {
  BodyId id;
  Index group;
  double radius;  ///< infinite for a wall
  Vec3d surface;  ///< its point nearest to the other
  Vec3d node;     ///< a grain's centre, or else the surface
};

TouchingPair lower_id_first(const End& a, const End& b, const SeparatingPlane& separation) {
  const bool in_order = a.id < b.id;
  const End& first = in_order ? a : b;
  const End& second = in_order ? b : a;
  return {.a = first.id,
          .b = second.id,
          .group_a = first.group,
          .group_b = second.group,
          .gap = separation.gap,
          .smaller_radius = min(a.radius, b.radius),
          .normal = Vec3d{} + separation.normal * (in_order ? -1.0 : 1.0),
          .point = (a.surface + b.surface) * 0.5};
}

/// Calls `visit(number, a, b, separation)` for the first copy of each contact. The general ones are
/// numbered after those of the fast path.
template <class Visit>
void visit_contacts(const Device& device, const Model& model, const NamedBodies& named,
                    const Contacts& contacts, const Visit& visit) {
  const OnHost host_spheres(device, contacts.spheres);
  const std::span<const Sphere> spheres = host_spheres.all();
  const OnHost host_members(device, contacts.members);
  const Span<const Member> members{host_members.all().data(), contacts.members.size()};
  const std::vector<Touch> touches = contacts.touches.download();
  const std::vector<Pair> pairs = contacts.pairs.download();
  const SharedBodies shared = named.on_host();
  const Index count = contacts.sphere_count();

  const auto end_at = [&](Index row, const Vec3d& outwards) -> End {
    if (row < count) {
      const Sphere& sphere = spheres[row];
      return {members[row].id, sphere.group, sphere.radius,
              sphere.centre + outwards * sphere.radius, sphere.centre};
    }
    const Touch& touch = touches[row - count];
    const SharedBody& body = shared.bodies[touch.body];
    const Shape& shape = shared.shapes[shape_of_key(touch.key)].shape;
    const Vec3d point = body.centre + touch.arm;
    return {model.census.first_body_id + touch.body, body.group,
            shape.type == ShapeType::sphere ? shape.radius : infinity, point, point};
  };

  for (Index number = 0; number < pairs.size(); ++number) {
    const Pair pair = pairs[number];
    if (!is_first_copy(members, pair)) continue;
    const SeparatingPlane separation = pair.b < count
                                           ? flyby(spheres[pair.a], spheres[pair.b], 0).separation()
                                           : touches[pair.b - count].separation;
    const End a = end_at(pair.a, -separation.normal);
    End b = end_at(pair.b, separation.normal);
    if (pair.b >= count && model.scene.periodicity.repeats()) {
      // A named sphere may be whole periods away.
      b.node = b.surface = a.surface + model.scene.periodicity.shortest(b.surface - a.surface);
    }
    visit(number, a, b, separation);
  }

  Index number = contacts.pairs.size();
  for (const GeneralContact& contact : contacts.general.download()) {
    const auto end_of = [&](Index row, Index shape, const Vec3d& surface) -> End {
      if (row < count)
        return {members[row].id, spheres[row].group, spheres[row].radius, surface,
                spheres[row].centre};
      const Shape& named_shape = shared.shapes[shape].shape;
      return {model.census.first_body_id + (row - count), shared.bodies[row - count].group,
              is_solid(named_shape) ? named_shape.bound : infinity, surface, surface};
    };
    const auto [a, b] = contact.pair;
    const SeparatingPlane separation{to_double(contact.normal), contact.gap};
    const Vec3d on_a = (a < count ? spheres[a].centre : shared.bodies[a - count].centre) +
                       to_double(contact.arm_a);
    if (is_first_copy(members, contact.pair)) {
      visit(number, end_of(a, contact.shape_a, on_a),
            end_of(b, contact.shape_b, on_a - separation.normal * contact.gap), separation);
    }
    ++number;
  }
}

/// Numbered as `visit_contacts` does.
std::vector<Vec3f> on_first_ends(const Impulses& impulses) {
  std::vector<Vec3f> on_a = impulses.plain.download();
  for (const Wrench& wrench : impulses.general.download()) on_a.push_back(wrench.impulse);
  return on_a;
}

}  // namespace

std::vector<TouchingPair> touching_pairs(const Device& device, const Model& model,
                                         const NamedBodies& named, const Contacts& contacts) {
  std::vector<TouchingPair> touching;
  touching.reserve(contacts.counted);
  visit_contacts(
      device, model, named, contacts,
      [&](Index /*number*/, const End& a, const End& b, const SeparatingPlane& separation) {
        if (separation.gap <= 0) touching.push_back(lower_id_first(a, b, separation));
      });
  return touching;
}

std::vector<ForceLink> force_links(const Device& device, const Model& model,
                                   const NamedBodies& named, const Contacts& contacts,
                                   const Impulses& impulses) {
  const std::vector<Vec3f> on_a = on_first_ends(impulses);
  std::vector<ForceLink> links;
  visit_contacts(
      device, model, named, contacts,
      [&](Index number, const End& a, const End& b, const SeparatingPlane& separation) {
        if (on_a[number] == Vec3f{}) return;
        const Vec3d force = to_double(on_a[number]) * (model.mass_unit / model.scene.step);
        const auto normal_force = static_cast<float>(dot(force, separation.normal));
        links.push_back(
            a.id < b.id
                ? ForceLink{a.id, b.id, a.node, b.node, to_float(Vec3d{} - force), normal_force}
                : ForceLink{b.id, a.id, b.node, a.node, to_float(force), normal_force});
      });
  return links;
}

std::vector<LoadedPair> loaded_pairs(const Device& device, const Model& model,
                                     const NamedBodies& named, const Contacts& contacts,
                                     const Impulses& impulses) {
  const std::vector<Vec3f> on_a = on_first_ends(impulses);
  std::vector<LoadedPair> pairs;
  visit_contacts(
      device, model, named, contacts,
      [&](Index number, const End& a, const End& b, const SeparatingPlane& separation) {
        if (on_a[number] == Vec3f{} && separation.gap > 0) return;
        const Vec3d force = to_double(on_a[number]) * (model.mass_unit / model.scene.step);
        pairs.push_back({lower_id_first(a, b, separation), a.id < b.id ? Vec3d{} - force : force});
      });
  return pairs;
}

}  // namespace scree
