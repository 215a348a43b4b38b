#include "src/step/wall_maps.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/failure.hpp"
#include "src/scene/shapes/mesh_bvh.hpp"
#include "src/step/sleep/supports.hpp"

namespace scree {
namespace {

constexpr std::size_t words_of_a_body = sizeof(LongSum) / sizeof(std::uint64_t);
constexpr std::size_t words_of_a_triangle = sizeof(TriangleSums) / sizeof(std::uint64_t);

}  // namespace

std::vector<std::pair<Index, Surface>> map_surfaces(const Model& model) {
  const Scene& scene = model.scene;
  std::vector<std::pair<Index, Surface>> surfaces;
  const auto is_mapped = [&](const BodyTable& body) { return scene.is_mapped(body); };
  if (std::ranges::none_of(scene.bodies, is_mapped)) return surfaces;
  const Box view = scene_bounds(scene, widened(model.census.bounds, model.max_grain_radius));
  // A triangle smaller than a few grains would show single contacts, and not the mean load.
  const double finest = scene.grains.empty() ? model.min_radius : 6 * model.max_grain_radius;
  const std::size_t most =
      std::clamp<std::size_t>((1U << 20U) / scene.bodies.size(), 16, 1U << 15U);
  for (Index body = 0; body < scene.bodies.size(); ++body) {
    if (!is_mapped(scene.bodies[body])) continue;
    surfaces.emplace_back(
        body, map_surface_of(scene, scene.bodies[body], view, max(finest, model.min_radius), most));
  }
  return surfaces;
}

WallMaps::WallMaps(const RankContext& context, const Model& model, const NamedBodies& named,
                   const std::vector<WallMapState>& saved)
    : context_(context),
      model_(model),
      named_(named),
      impulse_quantum_(0x1p-44 * (model.moving_mass + model.poured_mass) * model.speed_scale /
                       model.mass_unit),
      energy_quantum_(model.energy_quantum()) {
  std::vector<std::pair<Index, Surface>> surfaces = map_surfaces(model);
  if (surfaces.empty()) return;
  bodies_.resize(model.scene.bodies.size());
  HostGeometry geometry;
  for (auto& [body, surface] : surfaces) add_map(body, std::move(surface), geometry);
  vertices_.assign(context.device, geometry.vertices);
  triangles_.assign(context.device, geometry.triangles);
  nodes_.assign(context.device, geometry.nodes);
  restore(saved);
}

void WallMaps::add_map(Index body, Surface surface, HostGeometry& geometry) {
  const auto first_point = static_cast<Index>(geometry.vertices.size());
  geometry.vertices.insert(geometry.vertices.end(), surface.points.begin(), surface.points.end());
  std::vector<Triangle> triangles;
  triangles.reserve(surface.triangles.size());
  for (const Surface::Triangle& corners : surface.triangles) {
    Triangle& triangle = triangles.emplace_back();
    for (int k = 0; k < 3; ++k) triangle.corners[k] = first_point + static_cast<Index>(corners[k]);
    const Vec3d area = area_vector(surface, corners);
    triangle.normal = area / length(area);
    triangle.offset = dot(triangle.normal, surface.points[corners[0]]);
  }
  const std::vector<MeshBvhNode> nodes = build_mesh_bvh(triangles, geometry.vertices);
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    for (int k = 0; k < 3; ++k) surface.triangles[i][k] = triangles[i].corners[k] - first_point;
  }

  const BodyTable& table = model_.scene.bodies[body];
  const auto is_wall = [](const BodyShape& part) { return !is_compact(part.shape); };
  bodies_[body] = {.first_face = static_cast<Index>(geometry.triangles.size()),
                   .face_count = static_cast<Index>(triangles.size()),
                   .first_node = static_cast<Index>(geometry.nodes.size()),
                   .node_count = static_cast<Index>(nodes.size()),
                   .is_wall = std::ranges::any_of(table.shapes, is_wall)};
  geometry.triangles.insert(geometry.triangles.end(), triangles.begin(), triangles.end());
  geometry.nodes.insert(geometry.nodes.end(), nodes.begin(), nodes.end());
  has_wear_ = has_wear_ || table.wear_rate;
  maps_.push_back({body, std::move(surface)});
}

// Only the root gets the saved sums, so that they count once in the sum over the ranks.
void WallMaps::restore(const std::vector<WallMapState>& saved) {
  std::vector<TriangleSums> sums(triangles_.size());
  std::vector<LongSum> slidings(bodies_.size());
  for (Map& map : maps_) {
    const auto state = std::ranges::lower_bound(saved, map.body, {}, &WallMapState::body);
    if (state == saved.end() || state->body != map.body) continue;
    const MappedBody& body = bodies_[map.body];
    if (state->words.size() != words_of_a_body + body.face_count * words_of_a_triangle) {
      const BodyTable& table = model_.scene.bodies[map.body];
      throw InputError(table.place, "the checkpoint maps other triangles of body." + table.name);
    }
    map.seconds = state->seconds;
    if (!context_.ranks.is_root() || body.face_count == 0) continue;
    std::memcpy(static_cast<void*>(&slidings[map.body]), state->words.data(), sizeof(LongSum));
    std::memcpy(static_cast<void*>(&sums[body.first_face]), &state->words[words_of_a_body],
                body.face_count * sizeof(TriangleSums));
  }
  sums_.assign(context_.device, sums);
  slidings_.assign(context_.device, slidings);
}

void WallMaps::set_sleepers(const AllContacts* contacts) {
  std::vector<FrozenLoad> loads;
  frozen_forces_.assign(bodies_.size(), {});
  if (contacts != nullptr) {
    const ContactView view = contacts->state().finder.view();
    Array<LoadedContact> copies(context_.device, view.grain_contacts - view.active.size);
    for_each(context_.device, copies.size(), CopyContacts{view, view.active.size, copies.write()});
    for (const auto& [contact, wrench] : copies.download()) {
      if (contact.pair.b < view.spheres.size || wrench.impulse == Vec3f{}) continue;
      const Index place = contact.pair.b - view.spheres.size;
      loads.push_back({named_.on_host().bodies[place].group, to_float(contact.arm_b),
                       -to_float(contact.normal), -wrench.impulse});
      frozen_forces_[named_.all()[place].number()].add(length(to_double(wrench.impulse)) /
                                                       impulse_quantum_);
    }
    frozen_forces_ = over_all_ranks(std::move(frozen_forces_));
  }
  frozen_loads_.assign(context_.device, loads);
}

void WallMaps::add_step(const Rules& rules, const Solver& solver, const ContactView& contacts,
                        const Increments& solved, const SleepState& sleep) {
  Device& device = context_.device;
  const std::vector<Vec3d> imbalances = imbalances_on_supports(sleep, bodies_.size());
  for (Map& map : maps_) {
    map.seconds += rules.kick;
    const double frozen = frozen_forces_[map.body].value() * impulse_quantum_;
    bodies_[map.body].relative_imbalance = frozen > 0 ? imbalances[map.body] / frozen : Vec3d{};
  }
  for (const NamedBody& body : named_.all()) {
    bodies_[body.number()].pose = body.pose();
    bodies_[body.number()].centre = body.world_centre();
  }
  device_bodies_.assign(device, bodies_);
  const WallLoadSums wall_sums{rules,
                               impulse_quantum_,
                               energy_quantum_,
                               {vertices_.read(), triangles_.read(), nodes_.read()},
                               device_bodies_.read(),
                               sums_.write(),
                               slidings_.write()};
  const Impacts& impacts = solver.impacts();
  for_each(device, contacts.size() - contacts.active.size,
           MapContacts{wall_sums, solver.bodies(), contacts, impacts.restitution().jumps.changes,
                       solved.of_grains});
  for_each(device, impacts.records().size, MapImpacts{wall_sums, impacts.records()});
  for_each(device, frozen_loads_.size(), MapSleepers{wall_sums, frozen_loads_.read()});
}

template <class Sum>
std::vector<Sum> WallMaps::over_all_ranks(std::vector<Sum> sums) const {
  Reduction reduction(context_.ranks);
  reduction.sum(sums);
  context_.exchanging([&] { reduction.run(); });
  return sums;
}

double WallMaps::worn_by(Index body, const LongSum& sliding) const {
  return model_.scene.bodies[body].wear_rate.value_or(0) * sliding.value() * energy_quantum_ *
         model_.mass_unit;
}

std::vector<double> WallMaps::wear_volumes() const {
  if (!has_wear_) return {};
  std::vector<double> volumes;
  for (const LongSum& sliding : over_all_ranks(slidings_.download()))
    volumes.push_back(worn_by(static_cast<Index>(volumes.size()), sliding));
  return volumes;
}

std::vector<WallMap> WallMaps::take_snapshots() {
  std::vector<TriangleSums> sums = over_all_ranks(sums_.download());
  std::vector<WallMap> snapshots;
  for (Map& map : maps_) {
    WallMap& snapshot = snapshots.emplace_back(WallMap{map.body, &map.surface});
    const double seconds = std::exchange(map.seconds, 0);
    const double to_newtons = seconds > 0 ? impulse_quantum_ * model_.mass_unit / seconds : 0;
    auto own = sums.begin() + bodies_[map.body].first_face;
    for (const Surface::Triangle& triangle : map.surface.triangles) {
      const double area = length(area_vector(map.surface, triangle)) / 2;
      const auto& [x, y, z] = own->whole;
      snapshot.loads.push_back(
          {area, Vec3d{x.value(), y.value(), z.value()} * to_newtons,
           own->normal.value() * to_newtons / area, own->tangential.value() * to_newtons / area,
           own->impact_energy.value() * energy_quantum_ * model_.mass_unit / area,
           worn_by(map.body, own->sliding) / area});
      *own = {.impact_energy = own->impact_energy, .sliding = own->sliding};
      ++own;
    }
  }
  if (context_.ranks.is_root()) {
    sums_.upload(0, sums);
  } else {
    sums_.clear();
  }
  return snapshots;
}

std::vector<WallMapState> WallMaps::state() const {
  if (!is_on()) return {};
  const std::vector<TriangleSums> sums = over_all_ranks(sums_.download());
  const std::vector<LongSum> slidings = over_all_ranks(slidings_.download());
  std::vector<WallMapState> states;
  for (const Map& map : maps_) {
    const MappedBody& body = bodies_[map.body];
    std::vector<std::uint64_t> words(words_of_a_body + body.face_count * words_of_a_triangle);
    std::memcpy(words.data(), &slidings[map.body], sizeof(LongSum));
    if (body.face_count > 0) {
      std::memcpy(&words[words_of_a_body], &sums[body.first_face],
                  body.face_count * sizeof(TriangleSums));
    }
    states.push_back({map.body, map.seconds, std::move(words)});
  }
  return states;
}

}  // namespace scree
