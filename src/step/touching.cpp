#include "src/step/touching.hpp"

#include <tuple>

#include "kernels/device/on_host.hpp"
#include "kernels/solve/point_motion.hpp"

namespace scree {
namespace {

struct End {
  BodyId id;
  Index group;
  double radius;  ///< infinite for a wall
  Vec3d surface;  ///< its point nearest to the other
  Vec3d node;     ///< a grain's centre, or else the point on the surface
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

/// Calls `visit(a, b, separation, impulse on a, impact)` for each impact. The Ends have no group or
/// radius here.
template <class Visit>
void visit_impacts(const Device& device, const Model& model, const Array<Impact>& impacts,
                   const Visit& visit) {
  const OnHost on_host(device, impacts);
  for (const Impact& impact : on_host.all()) {
    const Vec3d point = impact.a.centre + to_double(impact.a.arm);
    const auto end_of = [&](const Impact::End& end) {
      const bool is_grain = end.radius > 0;
      return End{end.id + (is_grain ? 0 : model.census.first_body_id - model.scene.grains.size()),
                 0, 0, point, is_grain ? end.centre : point};
    };
    visit(end_of(impact.a), end_of(impact.b), SeparatingPlane{to_double(impact.normal), 0},
          to_double(impact.impulse), impact);
  }
}

/// The same for the first copy of each contact, with its PointMotion as the last argument.
template <class Visit>
void visit_contacts(Device& device, const Model& model, const NamedBodies& named,
                    const SphereRows& rows, const ContactView& contacts, const Visit& visit) {
  const OnHost host_spheres(device, rows.spheres);
  const std::span<const Sphere> spheres = host_spheres.all();
  const OnHost host_members(device, rows.members);
  const Span<const Member> members{host_members.all().data(), rows.members.size()};
  const SharedBodies shared = named.on_host();
  const Index count = members.size;
  const SolverBodies bodies{.spheres = {spheres.data(), count}, .named = shared.bodies};

  const auto end_at = [&](Index row, Index shape, const Vec3d& surface) -> End {
    if (row < count)
      return {members[row].id, spheres[row].group, spheres[row].radius, surface,
              spheres[row].centre};
    const Shape& named_shape = shared.shapes[shape].shape;
    return {model.census.first_body_id + named.all()[row - count].number(),
            shared.bodies[row - count].group,
            is_compact(named_shape) ? named_shape.bound : infinity, surface, surface};
  };
  constexpr Index at_a_time = 1U << 14U;
  Array<LoadedContact> copies;
  for (Index first = 0; first < contacts.size(); first += at_a_time) {
    copies.reset(device, min(at_a_time, contacts.size() - first));
    for_each(device, copies.size(), CopyContacts{contacts, first, copies.write()});
    const OnHost on_host(device, copies);
    for (const auto& [contact, wrench] : on_host.all()) {
      if (!is_first_copy(members, contact.pair)) continue;
      const auto [a, b] = contact.pair;
      const Vec3d on_a =
          (a < count ? spheres[a].centre : shared.bodies[a - count].centre) + contact.arm_a;
      visit(end_at(a, contact.shape_a, on_a),
            end_at(b, contact.shape_b, on_a - contact.normal * contact.gap),
            SeparatingPlane{contact.normal, contact.gap}, to_double(wrench.impulse),
            PointMotion(bodies, contact));
    }
  }
}

float slip_speed_of(const PointMotion& motion, const Rules& rules, const Vec3d& normal) {
  return static_cast<float>(
      length(tangential_part(motion.free_velocity(rules) - motion.gain(rules), normal)));
}

float slip_speed_of(const Impact& impact, const Rules& /*rules*/, const Vec3d& /*normal*/) {
  return impact.wear_terms.slip_speed;
}

struct Worst {
  double measure = -infinity;
  TouchingPair pair;
  Vec3d force;
};

Worst combine(const Worst& p, const Worst& q) {
  return std::tuple(-p.measure, p.pair.a, p.pair.b) < std::tuple(-q.measure, q.pair.a, q.pair.b)
             ? p
             : q;
}

}  // namespace

LoadedPair most_loaded(const std::vector<LoadedPair>& own, const Communicator& ranks) {
  Worst worst;
  for (const LoadedPair& each : own)
    worst = combine(worst, {length(each.force), each.pair, each.force});
  worst = ranks.reduce(worst);
  return {worst.pair, worst.force};
}

TouchingPair deepest(const std::vector<TouchingPair>& own, const Communicator& ranks) {
  Worst worst;
  for (const TouchingPair& each : own)
    worst = combine(worst, {-each.gap / each.smaller_radius, each});
  return ranks.reduce(worst).pair;
}

std::vector<TouchingPair> touching_pairs(Device& device, const Model& model,
                                         const NamedBodies& named, const SphereRows& rows,
                                         const ContactView& contacts) {
  std::vector<TouchingPair> touching;
  touching.reserve(contacts.size());
  visit_contacts(device, model, named, rows, contacts,
                 [&](const End& a, const End& b, const SeparatingPlane& separation,
                     const Vec3d& /*impulse*/, const PointMotion& /*motion*/) {
                   if (separation.gap <= 0) touching.push_back(lower_id_first(a, b, separation));
                 });
  return touching;
}

std::vector<ForceLink> force_links(Device& device, const Model& model, const Rules& rules,
                                   const NamedBodies& named, const SphereRows& rows,
                                   const ContactView& contacts, const Array<Impact>& impacts,
                                   double to_newtons) {
  std::vector<ForceLink> links;
  const auto add = [&](const End& a, const End& b, const SeparatingPlane& separation,
                       const Vec3d& impulse, const auto& source) {
    const Vec3d force = impulse * to_newtons;
    if (force == Vec3d{}) return;
    const auto normal_force = static_cast<float>(dot(force, separation.normal));
    links.push_back(
        a.id < b.id
            ? ForceLink{a.id, b.id, a.node, b.node, to_float(Vec3d{} - force), normal_force}
            : ForceLink{b.id, a.id, b.node, a.node, to_float(Vec3d{} + force), normal_force});
    links.back().slip_speed = slip_speed_of(source, rules, separation.normal);
  };
  visit_contacts(device, model, named, rows, contacts, add);
  visit_impacts(device, model, impacts, add);
  return links;
}

std::vector<LoadedPair> loaded_pairs(Device& device, const Model& model, const NamedBodies& named,
                                     const SphereRows& rows, const ContactView& contacts,
                                     const Array<Impact>& impacts, double to_newtons) {
  std::vector<LoadedPair> pairs;
  const auto add = [&](const End& a, const End& b, const SeparatingPlane& separation,
                       const Vec3d& impulse, const auto& /*source*/) {
    const Vec3d force = impulse * to_newtons;
    if (force == Vec3d{} && separation.gap > 0) return;
    pairs.push_back(
        {lower_id_first(a, b, separation), a.id < b.id ? Vec3d{} - force : Vec3d{} + force});
  };
  visit_contacts(device, model, named, rows, contacts, add);
  visit_impacts(device, model, impacts, add);
  return pairs;
}

}  // namespace scree
