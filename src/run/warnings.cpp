#include "src/run/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "src/results/warning_cap.hpp"
#include "src/run/disk_estimate.hpp"
#include "src/setup/grain_budget.hpp"
#include "src/step/touching.hpp"

namespace scree {
namespace {

/// An initial overlap beyond this share of the smaller radius gets a warning.
constexpr double deep_overlap = 0.1;
/// An overlap beyond this multiple of `solver.max_overlap` gets a warning. A lone contact that is
/// found a step late may exceed that limit, but not by this much.
constexpr double doubtful_excess = 10;

void warn_of_overlaps(const Model& model, const Simulation& simulation, const Communicator& ranks,
                      std::vector<std::string>& warnings) {
  if (simulation.report().max_overlap <= deep_overlap * model.min_radius) return;
  const bool has_forces = model.scene.start_from || simulation.report().step > 0;
  if (has_forces && is_elastic(model.scene)) return;
  const std::vector<TouchingPair> own = simulation.own_touching_pairs();
  const auto depth_of = [](const TouchingPair& pair) { return -pair.gap / pair.smaller_radius; };
  const std::uint64_t count = ranks.sum(std::ranges::count_if(
      own, [&](const TouchingPair& pair) { return depth_of(pair) > deep_overlap; }));
  if (count == 0) return;
  const TouchingPair worst = deepest(own, ranks);
  const Scene& scene = model.scene;
  const Index group = worst.group_a;
  const std::size_t grains = scene.grains.size();
  warnings.push_back(fmt::format(
      "{}: {} of bodies deep inside each other at the start; the worst are {} ({}) and {} ({}), by "
      "{:.0f}% of the smaller radius. They are eased apart without gaining speed",
      group < grains ? scene.grains[group].place : scene.bodies[group - grains].place,
      count == 1 ? "1 pair" : fmt::format("{} pairs", count), worst.a, scene.group_name(group),
      worst.b, scene.group_name(worst.group_b), 100 * depth_of(worst)));
}

void warn_of_tangles(const Scene& scene, const MeshPenetrations& penetrations,
                     std::vector<std::string>& warnings) {
  if (penetrations.count == 0) return;
  warnings.push_back(fmt::format(
      "{}: {} begins too deep in the mesh of {} to be parted from it{}, and will pass "
      "through its surface or stay within. Move them apart",
      scene.bodies[penetrations.mesh - scene.grains.size()].place,
      scene.group_name(penetrations.other), scene.group_name(penetrations.mesh),
      penetrations.count > 1 ? fmt::format(" (one of {} such pairs)", penetrations.count) : ""));
}

void warn_of_empty_bond_tables(const Scene& scene, const StepReport& report,
                               std::vector<std::string>& warnings) {
  for (std::size_t i = 0; i < scene.bonds.size() && report.step == 0; ++i) {
    if (report.bonds[i].intact > 0) continue;
    warnings.push_back(fmt::format(
        "{}: bond.{} has no bonds. Its grains must touch, or lie within its \"gap\", and no "
        "earlier table may name them",
        scene.bonds[i].place, scene.bonds[i].name));
  }
}

void warn_of_step(const Model& model, std::vector<std::string>& warnings) {
  if (is_empty(model.census.bounds) || model.solver.chooses_sweeps) return;
  // A grain can gain the speed of a fall through the whole scene.
  const Scene& scene = model.scene;
  const Vec3d size = model.census.bounds.high - model.census.bounds.low;
  const double fall = taxicab_length(scale(size, scene.gravity));
  const double speed =
      root(square(model.census.max_speed) + 2 * fall) + length(scene.gravity) * scene.step;
  const double radii = speed * scene.step / model.min_radius;
  if (radii <= 1) return;
  warnings.push_back(fmt::format(
      "{}: at {:.2g} m/s, which this scene can reach, the smallest grain moves {:.2g} radii in a "
      "step. Collisions will be coarse and slow to solve; consider a step of {:.1g} s",
      scene.step_place, speed, radii, 0.5 * model.min_radius / speed));
}

void warn_of_pours(const Model& model, const Communicator& ranks,
                   std::vector<std::string>& warnings) {
  const std::uint64_t room = GrainBudget(ranks).capacity();
  if (!model.scene.sinks.empty() || most_grains(model) <= room) return;
  warnings.push_back(
      fmt::format("{}: by time.end there will be {} grains, with no sink to take any, but memory "
                  "holds about {}",
                  model.scene.file.string(), most_grains(model), room));
}

void warn_of_free_walls(const Scene& scene, std::vector<std::string>& warnings) {
  const auto is_wall = [](const BodyTable& body) {
    return std::ranges::any_of(body.shapes,
                               [](const BodyShape& part) { return !is_compact(part.shape); });
  };
  if (!scene.grains.empty() || std::ranges::count_if(scene.bodies, is_wall) < 2) return;
  std::vector<std::string> walls;
  for (const BodyTable& body : scene.bodies) {
    if (!is_wall(body) || !is_free(body)) continue;
    walls.push_back(fmt::format(
        "{}: body.{} is a wall, and passes through other walls; only grains and solids can stop it",
        body.place, body.name));
  }
  for (const std::string& warning : capped_warnings(walls)) warnings.push_back(warning);
}

void warn_of_fine_averages(const Model& model, std::vector<std::string>& warnings) {
  const double diameter = 2 * model.max_grain_radius;
  const auto check = [&](const std::string& what, const Vec3d& size) {
    const std::array sides{size.x, size.y, size.z};
    if (std::ranges::count_if(sides, [&](double side) { return side < diameter; }) < 2) return;
    warnings.push_back(
        fmt::format("{}: {} is narrower in two directions than the largest grain, whose diameter "
                    "is {:g} m. Its "
                    "values will be rough, and its solid fraction may pass 1",
                    model.scene.file.string(), what, diameter));
  };
  for (const ProbeTable& probe : model.scene.probes) {
    check("probe." + probe.name, Volume(probe.region).size());
  }
  for (const FieldTable& field : model.scene.fields) {
    const Vec3d size = field.box.high - field.box.low;
    check("a cell of field." + field.name,
          {size.x / field.cells.x, size.y / field.cells.y, size.z / field.cells.z});
  }
}

/// The warning of too little disk space. Empty if there is room, or if the free space is unknown.
std::string lack_of_disk(const Model& model, const std::filesystem::path& folder, double time) {
  std::error_code error;
  const std::filesystem::space_info space = std::filesystem::space(folder, error);
  if (error || space.capacity == 0) return "";
  const std::vector<DiskUse> uses = estimate_disk(model, time);
  const auto available = static_cast<double>(space.available);
  if (total_bytes(uses) <= available) return "";
  return fmt::format(
      "{}: by time.end the run will write about {}, but the file system has {} free. Lengthen the "
      "intervals of [output], or thin the frames with frame_columns, frame_region or frame_sample",
      folder.string(), describe_disk(uses), describe_bytes(available));
}

}  // namespace

std::uint64_t most_grains(const Model& model) {
  const Scene& scene = model.scene;
  if (!scene.sinks.empty()) return expected_grains(scene, model.census);
  std::uint64_t count = model.census.grain_count();
  for (const GrainsTable& table : scene.grains)
    count += static_cast<std::uint64_t>(expected_pour(scene, table, scene.end));
  return count;
}

void print_warning(const std::string& warning) {
  fmt::print(stderr, "scree: warning: {}\n", warning);
}

void RunMonitor::warn(const std::string& warning) {
  warnings_.push_back(warning);
  if (ranks_.is_root()) warn_(warning);
}

void RunMonitor::check_start(const Simulation& simulation) {
  std::vector<std::string> warnings = model_.scene.warnings;
  warn_of_overlaps(model_, simulation, ranks_, warnings);
  warn_of_tangles(model_.scene, simulation.measure_mesh_penetrations(), warnings);
  warn_of_empty_bond_tables(model_.scene, simulation.report(), warnings);
  warn_of_step(model_, warnings);
  warn_of_pours(model_, ranks_, warnings);
  warn_of_free_walls(model_.scene, warnings);
  warn_of_fine_averages(model_, warnings);
  for (const std::string& warning : warnings) warn(warning);
}

void RunMonitor::check_disk(const std::filesystem::path& folder, const StepReport& now) {
  std::vector<char> text;
  if (ranks_.is_root()) {
    const std::string warning = lack_of_disk(model_, folder, now.time);
    text.assign(warning.begin(), warning.end());
  }
  text = ranks_.concatenate(text);
  if (!text.empty()) warn({text.begin(), text.end()});
}

void RunMonitor::check_inlets(const Simulation& simulation, bool is_last) {
  for (std::size_t group = 0; group < was_blocked_.size(); ++group) {
    const Inlet& inlet = simulation.inlets()[group];
    if ((was_blocked_[group] && !is_last) || !inlet.is_blocked()) continue;
    was_blocked_[group] = true;
    const GrainsTable& table = model_.scene.grains[group];
    warn(fmt::format(
        "{}: at t = {:g} s the inlet of grains.{} is blocked, with {} waiting for room. "
        "They come in as it clears; a larger region or a starting velocity lets more through",
        table.place, simulation.report().time, table.name, inlet.due()));
  }
}

void RunMonitor::check_joints(const StepReport& report) {
  if (const std::optional<std::string> warning = joints_.check(report)) warn(*warning);
}

void RunMonitor::check_accuracy(const Simulation& simulation, bool is_last) {
  const SolverSettings& solver = model_.solver;
  const StepReport& report = simulation.report();
  const JamDetector& jams = simulation.jam_detector();
  const bool ends_wedged = is_last && jams.is_suspected() && jams.is_driven();
  const std::string wedging = ends_wedged ? jams.name_of_driver() : jams.wedging();
  if (!wedging.empty() && !std::exchange(has_seen_a_wedge_, true)) {
    warn(
        fmt::format("by t = {:g} s {} has wedged rigid bodies for a time. The forces of such "
                    "moments are set by "
                    "the solver: to know them, give the materials a youngs_modulus",
                    report.time, wedging));
  }
  if (simulation.tally().doubtful_bond_steps > 0 && !std::exchange(has_doubted_bonds_, true)) {
    warn(fmt::format(
        "at t = {:g} s the step is too long for the bonds, which may then be too soft and too "
        "strong. {}",
        report.time,
        solver.chooses_sweeps ? "Lower time.max_step or time.step, or their youngs_modulus"
                              : "Leave out solver.iterations and solver.tolerance"));
  }
  // A jam has a message of its own.
  if (!solver.chooses_sweeps || has_doubted_ || jams.is_suspected()) return;
  const double overlap = simulation.tally().worst_overlap / model_.min_radius;
  const bool has_given_up = simulation.tally().unconverged_steps > 0;
  has_doubted_ = has_given_up || overlap > doubtful_excess * solver.max_overlap;
  if (!has_doubted_) return;
  if (has_given_up) {
    return warn(fmt::format(
        "at t = {:g} s the loads are more than any number of sweeps can carry, so overlaps may "
        "pass "
        "solver.max_overlap. See whether a prescribed motion wedges bodies, or a light "
        "body bears a load that is millions of times its weight",
        report.time));
  }
  warn(
      fmt::format("by t = {:g} s an overlap has grown to {:.2g} of the smallest radius, against a "
                  "solver.max_overlap of {:g}. See whether a prescribed motion jumps or leaves no "
                  "room, or a body becomes active inside another; if not, set {} to {:.1g} s",
                  report.time, overlap, solver.max_overlap,
                  model_.scene.step > 0 ? "time.step" : "time.max_step", report.length / 4));
}

void RunMonitor::check_convergence(const Simulation& simulation) {
  const std::uint64_t unconverged = simulation.tally().unconverged_steps;
  const SolverSettings& solver = model_.solver;
  if (solver.chooses_sweeps || unconverged == 0 || solver.tolerance == 0) return;
  warn(
      fmt::format("{} of {} steps did not reach solver.tolerance ({:.2g} m/s) in {} sweeps; "
                  "steps.csv has their residuals and overlaps",
                  unconverged, simulation.report().step, solver.tolerance, solver.iterations));
}

std::uint64_t RunMonitor::count_fallen(const Simulation& simulation, const HostGrains& own) {
  const FallenBodies fallen = simulation.measure_fallen(own);
  if (fallen.count > 0 && !std::exchange(has_seen_a_fall_, true)) {
    warn(fmt::format(
        "by t = {:g} s, {} fallen out of the world, below every wall; the first is {} ({}). "
        "They stay in the run, and slow it as they gain speed: catch them in a sink",
        simulation.report().time,
        fallen.count == 1 ? "1 body has" : fmt::format("{} bodies have", fallen.count),
        fallen.first, model_.scene.group_name(fallen.first_group)));
  }
  return fallen.count;
}

}  // namespace scree
