// scree check
#include <fmt/format.h>

#include <span>

#include "src/program/commands.hpp"
#include "src/run/disk_estimate.hpp"
#include "src/run/launch.hpp"
#include "src/run/warnings.hpp"
#include "src/scene/scale_hint.hpp"
#include "src/scene/solver_choice.hpp"

namespace scree {
namespace {

const char* kind_of(const BodyTable& body) {
  if (!body.motion) return "free";
  return is_free(body) ? "partly free" : "fixed or prescribed";
}

void describe_mesh(const Shape& shape, const HostGeometry& geometry) {
  if (shape.type != ShapeType::mesh) return;
  if (shape.is_free) {
    fmt::print(
        "    a mesh of {} triangles, {:.6g} × {:.6g} × {:.6g} m, {}\n", shape.face_count,
        shape.size.x, shape.size.y, shape.size.z,
        shape.thickness > 0 ? fmt::format("closed, and {:.3g} m thick", shape.thickness) : "open");
    return;
  }
  const auto [low, high] = bounds_of_vertices(shape, geometry);
  fmt::print(
      "    a mesh of {} triangles, from [{:.6g}, {:.6g}, {:.6g}] to [{:.6g}, {:.6g}, {:.6g}] m in "
      "its own axes\n",
      shape.face_count, low.x, low.y, low.z, high.x, high.y, high.z);
}

void describe_bodies(const Scene& scene) {
  constexpr std::size_t most_listed = 40;
  const std::size_t listed = min(scene.bodies.size(), most_listed);
  for (const BodyTable& body : std::span(scene.bodies).first(listed)) {
    fmt::print("  body.{}: {}{}\n", body.name, kind_of(body),
               is_free(body) ? fmt::format(", {:.6g} kg", body.mass.mass) : "");
    for (const BodyShape& part : body.shapes) describe_mesh(part.shape, scene.geometry);
  }
  if (listed < scene.bodies.size()) fmt::print("  and {} more\n", scene.bodies.size() - listed);
}

void describe_pour(const GrainFill& pour) {
  const Feed& feed = *pour.feed;
  const std::optional<double> rate = feed.rate.constant();
  if (!rate) {
    fmt::print("    and {} to pour, at a rate that changes\n",
               feed.is_endless ? "more" : std::to_string(pour.count));
    return;
  }
  const double each_second = *rate / (feed.is_by_mass ? pour.mean_mass : 1);
  if (feed.is_endless) {
    fmt::print("    and {:.6g} more each second, or {:.6g} kg\n", each_second,
               each_second * pour.mean_mass);
  } else {
    fmt::print("    and {} to pour, over {:.6g} s\n", pour.count,
               static_cast<double>(pour.count) / each_second);
  }
}

void describe_joints(const Scene& scene) {
  if (scene.joints.empty()) return;
  std::size_t count = 0;
  std::size_t most = 0;
  const std::vector<Linkage> mechanisms = find_linkages(scene);
  for (const Linkage& linkage : mechanisms) {
    count += linkage.joints.empty() ? 0 : 1;
    most = max(most, linkage.joints.size());
  }
  fmt::print("  joints: {}, in {} mechanism{}\n", scene.joints.size(), count,
             count == 1 ? "" : fmt::format("s, of which the largest has {}", most));
}

std::string describe_law(const SurfaceLaw& law) {
  std::string text =
      fmt::format("friction {:g}, restitution {:g}, rolling_friction {:g}, spinning_friction {:g}",
                  law.friction, law.restitution, law.rolling_friction, law.spinning_friction);
  if (law.cohesion_force > 0) text += fmt::format(", cohesion_force {:g} N", law.cohesion_force);
  if (law.cohesion_range > 0) text += fmt::format(", cohesion_range {:g} m", law.cohesion_range);
  if (law.bridge.per_volume > 0)
    text += fmt::format(", liquid bridges up to {:.3g} m long", law.bridge.rupture_distance);
  return text + (law.modulus > 0 ? fmt::format(", elastic with E* = {:.3g} Pa", law.modulus) : "");
}

void describe_pairs(const Scene& scene) {
  const std::vector<Material>& materials = scene.materials;
  for (std::size_t a = 0; a < materials.size(); ++a) {
    for (std::size_t b = a; b < materials.size(); ++b) {
      fmt::print("  pair.{}.{}: {}\n", materials[a].name, materials[b].name,
                 describe_law(scene.laws[a * materials.size() + b]));
    }
  }
}

void describe(const Model& model, const StepReport& start) {
  const Scene& scene = model.scene;
  fmt::print("{} is valid.\n", scene.file.string());
  for (std::size_t i = 0; i < scene.grains.size(); ++i) {
    const GroupCensus& group = model.census.groups[i];
    fmt::print("  grains.{}: {} {}, radius {:.6g} to {:.6g} m, {:.6g} kg\n", scene.grains[i].name,
               group.count, scene.grains[i].shape ? "shaped grains" : "spheres",
               min(group.min_radius, group.max_radius), group.max_radius, group.mass);
    if (const std::optional<GrainShape>& shape = scene.grains[i].shape) {
      fmt::print("    each of {} part{}, and {:.4g}% of the sphere of its radius\n",
                 shape->parts.size(), shape->parts.size() == 1 ? "" : "s", 100 * shape->fullness);
    }
    if (const GrainFill* pour = scene.grains[i].pour()) describe_pour(*pour);
  }
  describe_bodies(scene);
  fmt::print("  bodies: {}, of which those that can move weigh {:.6g} kg\n", model.body_count(),
             model.moving_mass);
  describe_joints(scene);
  describe_pairs(scene);
  fmt::print("  at the start: {} contacts, largest overlap {:.3g} m\n", start.contacts,
             start.max_overlap);
  for (std::size_t i = 0; i < start.bonds.size(); ++i)
    fmt::print("  bond.{}: {} bonds\n", scene.bonds[i].name, start.bonds[i].intact);
  if (scene.step > 0) {
    fmt::print("  time: {} steps of {:g} s\n", scene.step_count, scene.step);
  } else {
    fmt::print("  time: {:g} s, in chosen steps of at most {:.2g} s\n", scene.end,
               model.longest_step);
  }
  const SolverSettings& solver = model.solver;
  if (solver.chooses_sweeps) {
    fmt::print("  solver: sweeps chosen to hold overlaps to {:.3g} m, margin {:.3g} m\n",
               solver.max_overlap * model.min_radius, solver.margin);
  } else {
    fmt::print("  solver: at most {} sweeps a step, tolerance {:.3g} m/s, margin {:.3g} m\n",
               solver.iterations, solver.tolerance, solver.margin);
  }
  if (!model.solver.is_for_kernels())
    fmt::print("    on one core of one rank, since {}\n", host_only_setting(model.solver));
  fmt::print("  memory: about {:.0f} MB over all ranks, in dense contact\n",
             std::ceil(static_cast<double>(most_grains(model) * bytes_per_grain) / 1e6));
  fmt::print("  disk: about {}\n", describe_disk(estimate_disk(model)));
}

}  // namespace

void check_scene(const Options& options, const Communicator& ranks) {
  const DeviceRequest on_cpu{.device = "cpu"};
  const auto load = [&] { return read_scene(options.scene, options.overrides); };
  PhaseClock clock;
  Launch launch(load_scene(load, on_cpu, ranks), on_cpu, ranks, clock);
  RunMonitor(launch.model(), ranks, print_warning).check_start(launch.simulation());
  if (ranks.is_root()) describe(launch.model(), launch.simulation().report());
}

}  // namespace scree
