#include "src/step/model.hpp"

#include <fmt/format.h>

#include <cmath>

#include "kernels/failure.hpp"
#include "src/setup/start.hpp"
#include "src/step/joints/fit.hpp"

namespace scree {
namespace {

struct Range {
  double low = infinity;
  double high = 0;

  void add(double value) {
    low = min(low, value);
    high = max(high, value);
  }
};

/// The mass of each named body, plus that of the free bodies jointed to it without a spring.
std::vector<double> masses_with_neighbours(const Scene& scene) {
  std::vector<double> masses;
  masses.reserve(scene.bodies.size());
  for (const BodyTable& body : scene.bodies) masses.push_back(body.mass.mass);
  for (const JointTable& joint : scene.joints) {
    const auto [a, b] = joint.bodies;
    if (a == no_index || b == no_index || joint.drives[0].stiffness > 0 ||
        !is_free(scene.bodies[a]) || !is_free(scene.bodies[b]))
      continue;
    masses[a] += scene.bodies[b].mass.mass;
    masses[b] += scene.bodies[a].mass.mass;
  }
  return masses;
}

/// The step in which a joint's spring takes its lighter body through 0.1 rad of its oscillation.
double step_for_springs(const Scene& scene) {
  const std::vector<double> masses = masses_with_neighbours(scene);
  double step = infinity;
  for (const JointTable& joint : scene.joints) {
    for (const Index end : joint.bodies) {
      if (end == no_index || !is_free(scene.bodies[end])) continue;
      const MassProperties& mass = scene.bodies[end].mass;
      const double least_inertia =
          min(mass.inertia[0].x, min(mass.inertia[1].y, mass.inertia[2].z));
      for (Index i = 0; i < 2; ++i) {
        const double inertia = form_of(joint.type).is_angle(i) ? least_inertia : masses[end];
        if (joint.drives[i].stiffness > 0 && inertia > 0)
          step = min(step, 0.1 * root(inertia / joint.drives[i].stiffness));
      }
    }
  }
  return step;
}

/// The step h at which g h² is 3% of the smallest radius, or 0.2% of a free named body's. The
/// latter is followed more closely, since its own path is a result.
double step_for_falls(const Scene& scene, double min_radius, double named_radius) {
  constexpr double stand_in_for_gravity = 9.81;
  const double gravity = length(scene.gravity) > 0 ? length(scene.gravity) : stand_in_for_gravity;
  return root(min(0.03 * min_radius, 0.002 * named_radius) / gravity);
}

std::uint64_t expected_from(const GrainsTable& table) {
  return table.pour() != nullptr ? min<std::uint64_t>(table.pour()->count, 1'000'000) : 0;
}

void expect_pours(const Scene& scene, Census& census) {
  for (std::size_t i = 0; i < census.groups.size(); ++i) {
    const GrainsTable& table = scene.grains[i];
    const GrainFill* pour = table.pour();
    if (pour == nullptr) continue;
    GroupCensus& group = census.groups[i];
    group.min_radius = min(group.min_radius, pour->min_radius);
    group.max_radius = max(group.max_radius, pour->max_radius);
    census.bounds = combine(census.bounds, Volume(*table.inlet).bounds());
    census.max_speed = max(census.max_speed, length(*table.velocity));
  }
}

void require_room_in_period(const Scene& scene, double radius) {
  std::string largest = "the largest grain";
  for (const BodyTable& body : scene.bodies) {
    for (const BodyShape& part : body.shapes) {
      if (!is_compact(part.shape) || part.shape.bound <= radius) continue;
      radius = part.shape.bound;
      largest = "body." + body.name + " (solids repeat; make a floor of a plane or a mesh)";
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    const double period = scene.periodicity.period()[axis];
    if (!scene.periodicity.repeats(axis) || period >= Periodicity::least_diameters * 2 * radius)
      continue;
    throw InputError(
        scene.periodicity_place,
        fmt::format("world.periodic.{} is {:g} m long, but must be at least {} times the "
                    "diameter of {}, which is {:g} m",
                    "xyz"[axis], period, Periodicity::least_diameters, largest, 2 * radius));
  }
}

/// A bond is identified by the ids of its grains, so it can join only their nearest periodic
/// images.
void require_short_bonds(const Scene& scene, double radius) {
  const Vec3d half = scene.periodicity.nearest_range();
  for (const BondTable& bond : scene.bonds) {
    const double gap = bond.cement.widest_gap(radius);
    if (gap > 2 * radius && radius > 0) {
      throw InputError(
          bond.place,
          fmt::format(
              "bond.{}.gap is {:g} m, which is more than the largest grain's diameter of {:g} m",
              bond.name, gap, 2 * radius));
    }
    if (2 * radius + gap >= min(half.x, min(half.y, half.z))) {
      throw InputError(
          bond.place,
          fmt::format("bond.{} needs periods of more than twice its longest bond, which is {:g} m",
                      bond.name, 2 * radius + gap));
    }
  }
}

}  // namespace

double expected_pour(const Scene& scene, const GrainsTable& table, double time) {
  const GrainFill* pour = table.pour();
  if (pour == nullptr) return 0;
  const Feed& feed = *pour->feed;
  double mean_rate = feed.rate.constant().value_or(0);
  if (!feed.rate.constant()) {
    constexpr int moments = 50;
    std::vector<double> readings = starting_readings(scene);
    try {
      for (int i = 0; i < moments; ++i) {
        readings[0] = time * (i + 0.5) / moments;
        mean_rate += max(feed.rate(readings), 0.0) / moments;
      }
    } catch (const RunError&) {
      // The formula may need readings that exist only during the run.
    }
  }
  const double count = mean_rate * time / (feed.is_by_mass ? pour->mean_mass : 1);
  return min(count, feed.is_endless ? 1e15 : static_cast<double>(pour->count));
}

std::uint64_t expected_grains(const Scene& scene, const Census& census) {
  std::uint64_t count = census.grain_count();
  for (const GrainsTable& table : scene.grains) count += expected_from(table);
  return count;
}

Model::Model(const Scene& described, Census counted)
    : scene(described), census(std::move(counted)), solver(scene.solver) {
  expect_pours(scene, census);
  Range radii;
  Range masses;
  for (std::size_t i = 0; i < census.groups.size(); ++i) {
    const GroupCensus& group = census.groups[i];
    if (group.max_radius == 0) continue;
    const GrainsTable& table = scene.grains[i];
    const double density = scene.materials[table.material].density * table.fullness();
    radii.add(group.min_radius);
    max_grain_radius = max(max_grain_radius, group.max_radius);
    masses.add(density * sphere_volume(group.min_radius));
    masses.add(density * sphere_volume(group.max_radius));
    moving_mass += group.mass;
    poured_mass += static_cast<double>(expected_from(scene.grains[i])) * density *
                   sphere_volume(group.min_radius);
  }
  require_room_in_period(scene, max_grain_radius);
  require_short_bonds(scene, max_grain_radius);
  speed_scale = census.max_speed;
  double named_radius = infinity;
  for (const BodyTable& body : scene.bodies) {
    if (!is_free(body)) continue;
    double radius = 0;
    for (const BodyShape& part : body.shapes) {
      if (!is_compact(part.shape)) continue;
      // The allowed overlap scales with the smallest radius, and must stay well within a thin mesh.
      const double thickness = part.shape.thickness;
      radii.add(thickness > 0 ? min(part.shape.bound, 20 * thickness) : part.shape.bound);
      radius = max(radius, part.shape.bound);
    }
    named_radius = min(named_radius, radius > 0 ? radius : 1);
    masses.add(body.mass.mass);
    moving_mass += body.mass.mass;
    speed_scale = max(speed_scale, length(body.velocity));
  }

  if (radii.high > 0) min_radius = radii.low;
  if (masses.high > 0) {
    mass_unit = std::ldexp(1.0, (std::ilogb(masses.low) + std::ilogb(masses.high)) / 2);
  }
  const double for_falls = step_for_falls(scene, min_radius, named_radius);
  // A much stiffer spring acts as a rigid joint, and is stable at any step.
  const double for_springs = max(step_for_springs(scene), for_falls / 20);
  longest_step = scene.step > 0 ? scene.step : min(scene.max_step, min(for_falls, for_springs));
  longest_part = solver.chooses_sweeps ? min(longest_step, for_springs) : longest_step;
  speed_scale =
      max(speed_scale, max(length(scene.gravity) * longest_step, min_radius / longest_step));
  double modulus = 0;
  for (const SurfaceLaw& law : scene.laws) modulus = max(modulus, law.modulus);
  for (const BondTable& bond : scene.bonds) modulus = max(modulus, bond.cement.youngs_modulus);
  elastic_impulse = 1e-6 * modulus * square(min_radius) * longest_step;
  if (!is_empty(census.bounds)) origin = (census.bounds.low + census.bounds.high) * 0.5;
  solver.tolerance = tolerance_at(longest_step);
  solver.margin = scene.margin.value_or(0.01 * min_radius);
}

/// The default is the smaller of two limits. By one, a contact drifts by 10⁻⁵ of a radius in the
/// longest step. By the other, a bed carries its weight to a fraction of a percent at any step.
double Model::tolerance_at(double step) const {
  const double for_overlap = 1e-5 * min_radius / longest_step;
  const double for_weight = 0.01 * (length(scene.gravity) * step);
  return scene.tolerance.value_or(for_weight > 0 ? min(for_overlap, for_weight) : for_overlap);
}

}  // namespace scree
