#include "src/api/states.hpp"

#include <algorithm>
#include <tuple>

#include "kernels/failure.hpp"
#include "src/results/grain_columns.hpp"
#include "src/scene/limits.hpp"

namespace scree {
namespace {

api::Vector plain(const Vec3d& vector) { return {vector.x, vector.y, vector.z}; }
api::Quaternion plain(const Quaternion& turn) { return {turn.w, turn.v.x, turn.v.y, turn.v.z}; }

/// `below` has the entries yx, zx and zy.
std::array<api::Vector, 3> rows_of(const Triangular3d& matrix, const Vec3d& below = {}) {
  const auto [xx, yy, zz] = matrix.diagonal;
  const auto [xy, xz, yz] = matrix.above;
  return {{{xx, xy, xz}, {below.x, yy, yz}, {below.y, below.z, zz}}};
}

std::vector<Grain> grains_by_id(const Simulation& simulation, const Communicator& ranks) {
  const HostGrains own = simulation.own_grains();
  std::vector<Grain> grains(own.all().begin(), own.all().end());
  if (ranks.size() > 1) grains = ranks.concatenate(grains);
  std::ranges::sort(grains, {}, &Grain::id);
  return grains;
}

template <class Type>
api::GrainArray array_of(const GrainField<Type>& field, const std::vector<Grain>& grains) {
  using Components = decltype(components_of(Type{}));
  std::vector<typename Components::value_type> values;
  values.reserve(grains.size() * std::tuple_size_v<Components>);
  for (const Grain& grain : grains) {
    for (const auto number : components_of(grain.*field.member)) values.push_back(number);
  }
  return {field.name, std::tuple_size_v<Components>, std::move(values)};
}

}  // namespace

api::StepState state_of(const StepReport& report, const Tally& tally) {
  return {report.step,        report.time,           report.bodies,
          report.contacts,    report.iterations,     report.residual,
          report.max_overlap, report.kinetic_energy, tally.unconverged_steps,
          report.length};
}

api::BodyState state_of(const BodyReport& body) {
  return {body.id,
          plain(body.pose.position),
          plain(body.pose.orientation),
          plain(body.velocity),
          plain(body.angular_velocity),
          plain(body.force),
          plain(body.torque)};
}

api::JointState state_of(const JointReport& joint) {
  return {plain(joint.force), plain(joint.torque), joint.error,
          joint.position,     joint.speed,         joint.effort};
}

api::ProbeState state_of(const Means& means) {
  return {means.grains,
          means.solid_fraction,
          means.coordination_number,
          plain(means.velocity),
          means.pressure(),
          rows_of({means.normal_stress, means.shear_stress}, means.shear_stress)};
}

api::CellState state_of(const CellReport& cell) {
  const Means means{.normal_stress = cell.stress.diagonal};
  return {plain(cell.shape.centre),
          rows_of(cell.shape.edges),
          rows_of(cell.rate),
          cell.solid_fraction,
          cell.coordination_number,
          means.pressure(),
          rows_of(cell.stress, cell.stress.above)};
}

std::vector<api::ProbeState> field_of(const Simulation& simulation, const api::Vector& low,
                                      const api::Vector& high, const std::array<int, 3>& cells) {
  const Periodicity& periodicity = simulation.periodicity();
  FieldTable field;
  double total = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double most =
        periodicity.repeats(axis) ? periodicity.period()[axis] * (1 + 1e-9) : infinity;
    if (!limits::extent.holds(high[axis] - low[axis]) || high[axis] - low[axis] > most)
      throw InputError("the field",
                       "max must be above min on every axis, by no more than a period");
    field.box.low[axis] = low[axis];
    field.box.high[axis] = high[axis];
    field.cells[axis] = cells[axis];
    total *= max(cells[axis], 0);
  }
  if (total < 1 || total > limits::cells_of_a_field) {
    throw InputError("the field", "it must have from 1 to " +
                                      std::to_string(limits::cells_of_a_field) + " cells");
  }
  std::vector<api::ProbeState> states;
  for (const Means& cell : simulation.measure().on(field)) states.push_back(state_of(cell));
  return states;
}

std::vector<api::GrainState> grains_of(const Simulation& simulation, const Communicator& ranks) {
  const std::vector<Grain> grains = grains_by_id(simulation, ranks);
  std::vector<api::GrainState> states;
  states.reserve(grains.size());
  for (const Grain& grain : grains) {
    states.push_back({grain.id, grain.group, plain(grain.position), plain(grain.orientation),
                      plain(grain.velocity), plain(grain.angular_velocity), grain.radius});
  }
  return states;
}

std::vector<api::GrainArray> grain_arrays_of(const Simulation& simulation,
                                             const Communicator& ranks) {
  const std::vector<Grain> grains = grains_by_id(simulation, ranks);
  std::vector<api::GrainArray> arrays;
  for_each_visible_grain_field(
      [&](const auto& field) { arrays.push_back(array_of(field, grains)); });
  return arrays;
}

std::vector<api::ContactState> contacts_of(const Simulation& simulation,
                                           const Communicator& ranks) {
  std::vector<api::ContactState> contacts;
  for (const auto& [pair, force] : simulation.own_loaded_pairs()) {
    contacts.push_back(
        {pair.a, pair.b, pair.gap, plain(pair.normal), plain(pair.point), plain(force)});
  }
  if (ranks.size() > 1) contacts = ranks.concatenate(contacts);
  std::ranges::sort(contacts, {}, [](const api::ContactState& contact) {
    return std::tie(contact.a, contact.b, contact.gap, contact.point, contact.force);
  });
  return contacts;
}

}  // namespace scree
