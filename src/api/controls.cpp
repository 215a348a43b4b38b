#include "src/api/controls.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <bit>

#include "src/api/lookup.hpp"
#include "src/scene/formulas/compile.hpp"

namespace scree {
namespace {

void require_finite(const std::string& key, std::optional<double> value) {
  if (!value || std::isfinite(*value)) return;
  throw InputError(key, fmt::format("must be a finite number, not {}", *value));
}

}  // namespace

void Controls::note(const std::string& key, double value) {
  digest_ =
      XXH3_64bits_withSeed(key.data(), key.size(), digest_ ^ std::bit_cast<std::uint64_t>(value));
}

/// Replaces a formula by a constant. Planning the step again costs a collision detection, so that
/// is skipped if the value has not changed.
void Controls::replace(Formula& formula, double value, const std::string& key) {
  note(key, value);
  if (formula.constant() == value) return;
  formula = Formula(value);
  plans_have_changed_ = true;
}

void Controls::set_force(const std::string& body, const api::Vector& force) {
  set_load(body, "force", &BodyTable::force, force);
}

void Controls::set_torque(const std::string& body, const api::Vector& torque) {
  set_load(body, "torque", &BodyTable::torque, torque);
}

void Controls::set_load(const std::string& body, const char* key,
                        std::array<Formula, 3> BodyTable::*load, const api::Vector& values) {
  BodyTable& table = scene_.bodies[index_of_table(body, scene_.bodies, "body")];
  const std::string place = fmt::format("body.{}.{}", body, key);
  for (const double value : values) require_finite(place, value);
  if (!is_free(table))
    throw InputError(place, "the body is not free in any way, so nothing moves it");
  for (int axis = 0; axis < 3; ++axis) replace((table.*load)[axis], values[axis], place);
}

void Controls::set_surface_velocity(const std::string& body, const api::Vector& velocity) {
  BodyTable& table = scene_.bodies[index_of_table(body, scene_.bodies, "body")];
  const std::string place = fmt::format("body.{}.surface_velocity", body);
  for (const double value : velocity) require_finite(place, value);
  for (int axis = 0; axis < 3; ++axis) replace(table.surface.velocity[axis], velocity[axis], place);
}

void Controls::set_grain_forces(const std::vector<std::uint64_t>& ids,
                                const std::vector<api::Vector>& forces,
                                const Communicator& sharers) {
  const std::string place = "the grains' forces";
  std::vector<GrainForce> all;
  sharers.together([&] {
    if (ids.size() != forces.size())
      throw InputError(place, fmt::format("there are {}, for {} ids", forces.size(), ids.size()));
    all.reserve(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
      all.push_back({ids[i], {forces[i][0], forces[i][1], forces[i][2]}});
      if (!is_finite(all.back().force))
        throw InputError(place, fmt::format("that on grain {} is not finite", ids[i]));
    }
  });
  all = sharers.concatenate(all);
  std::ranges::sort(all, {}, &GrainForce::id);
  if (const auto twice = std::ranges::adjacent_find(all, {}, &GrainForce::id); twice != all.end())
    throw InputError(place, fmt::format("grain {} has more than one", twice->id));
  digest_ = XXH3_64bits_withSeed(all.data(), all.size() * sizeof(GrainForce), digest_);
  simulation_.set_grain_forces(all);
  plans_have_changed_ = true;
}

void Controls::set_motor(const std::string& joint, const api::MotorSetting& setting) {
  const std::size_t number = index_of_table(joint, scene_.joints, "joint");
  const Index coordinate = setting.second ? 1 : 0;
  std::optional<Motor>& motor = scene_.joints[number].drives[coordinate].motor;
  const std::string key = fmt::format("joint.{}.{}motor", joint, setting.second ? "second." : "");
  if (!motor)
    throw InputError(key, "the scene has none to set; give it one, such as { effort = 0 }");

  // In the order of Motor::Kind.
  const std::array targets{setting.position, setting.speed, setting.effort};
  const auto is_given = [](const std::optional<double>& target) { return target.has_value(); };
  const auto given = std::ranges::count_if(targets, is_given);
  if (given > 1 || (given == 0 && !setting.max_effort))
    throw InputError(key, "give one of position, speed and effort, or a max_effort");
  for (const std::optional<double>& target : targets) require_finite(key, target);
  if (setting.max_effort && !(*setting.max_effort >= 0))
    throw InputError(key, fmt::format("max_effort must be 0 or more, not {}", *setting.max_effort));

  motors_have_changed_ = true;
  if (setting.max_effort) {
    note(key + ".max_effort", *setting.max_effort);
    motor->max_effort = Formula(*setting.max_effort);
  }
  if (given == 0) return;
  const auto* target = std::ranges::find_if(targets, is_given);
  motor->kind = static_cast<Motor::Kind>(target - targets.begin());
  note(key + std::to_string(target - targets.begin()), **target);
  if (setting.position) simulation_.promise_step();
  const double present = simulation_.joints().coordinates(number)[coordinate];
  motor->target =
      setting.position ? jump(present, simulation_.report().time, **target) : Formula(**target);
}

void Controls::set_motion(const std::string& body, const api::MotionSetting& setting) {
  std::optional<Motion>& motion = scene_.bodies[index_of_table(body, scene_.bodies, "body")].motion;
  const std::string table = fmt::format("body.{}.motion", body);
  if (!motion)
    throw InputError(table, "the body is free; push it with a force, or give it a motion");
  struct Component {
    std::string key;
    std::optional<Formula>& formula;
    std::optional<double> value;
  };
  const std::array<Component, 4> components{{{table + ".x", motion->offset[0], setting.x},
                                             {table + ".y", motion->offset[1], setting.y},
                                             {table + ".z", motion->offset[2], setting.z},
                                             {table + ".angle", motion->angle, setting.angle}}};
  for (const Component& each : components) {
    require_finite(each.key, each.value);
    if (each.value && !each.formula) throw InputError(each.key, "is \"free\", and must stay so");
  }
  for (const Component& each : components) {
    if (each.value) replace(*each.formula, *each.value, each.key);
  }
  simulation_.promise_step();
}

void Controls::set_active(const std::string& key, bool active) {
  const auto set_among = [&](auto& tables, const std::string& kind) {
    if (!key.starts_with(kind + '.')) return false;
    const std::size_t number = index_of_table(key.substr(kind.size() + 1), tables, kind.c_str());
    replace(tables[number].active, active ? 1 : 0, key);
    return true;
  };
  if (set_among(scene_.bodies, "body") || set_among(scene_.grains, "grains") ||
      set_among(scene_.joints, "joint") || set_among(scene_.sinks, "sink")) {
    return;
  }
  throw InputError(cite(key), "write body.NAME, grains.NAME, joint.NAME or sink.NAME");
}

void Controls::apply(const Communicator& ranks) {
  if (ranks.max(digest_) != ranks.min(digest_)) {
    throw RunError(
        "the ranks have set different forces, motors or motions; each must set the same");
  }
  const bool for_motors = std::exchange(motors_have_changed_, false);
  if (std::exchange(plans_have_changed_, false) || (for_motors && !simulation_.can_step())) {
    simulation_.plan_anew();
  } else if (for_motors) {
    simulation_.command_motors();
  }
}

}  // namespace scree
