#include "src/step/sleep/supports.hpp"

#include <algorithm>
#include <map>

namespace scree {
namespace {

/// A SupportLoad in fixed point, with its moment divided by a length.
struct SupportSum {
  Index cell = 0;
  Index body = 0;
  Vec3<std::uint64_t> force;
  Vec3<std::uint64_t> moment;
};

class SupportSums {
 public:
  void add(const SupportSum& term) {
    SupportSum& sum = sums_[{term.cell, term.body}];
    sum = {term.cell, term.body, sum.force + term.force, sum.moment + term.moment};
  }
  [[nodiscard]] std::vector<SupportSum> all() const {
    std::vector<SupportSum> list;
    list.reserve(sums_.size());
    for (const auto& [key, sum] : sums_) list.push_back(sum);
    return list;
  }

 private:
  std::map<std::pair<Index, Index>, SupportSum> sums_;
};

}  // namespace

void add_support_loads(const RankContext& context, const NeighbourList& list,
                       const NamedBodies& named, const Contacts& contacts, ForceQuantum quantum,
                       double kick, const std::vector<bool>& fallen_asleep, SleepState& state) {
  const OnHost spheres(context.device, list.rows().spheres);
  const double arm_unit = 1024 * state.grid.least_width();
  SupportSums own;
  for (const PointContacts* each : {&contacts.walls, &contacts.shapes}) {
    const OnHost points(context.device, each->points);
    const OnHost impulses(context.device, each->wrenches.impulses);
    const OnHost torques(context.device, each->wrenches.torques);
    for (std::size_t i = 0; i < points.all().size(); ++i) {
      const ShapeContact& point = points.all()[i];
      const auto [a, b] = point.pair;
      if (a >= list.row_count() || b < list.row_count() || impulses.all()[i] == Vec3f{}) continue;
      const Index cell = state.grid.cell_of(spheres.all()[a].centre);
      if (cell == no_index || !fallen_asleep[cell]) continue;
      const Vec3d force = to_double(impulses.all()[i]) / -kick;
      Vec3d moment = cross(point.arm_b, force);
      if (!torques.all().empty())
        moment += to_double(torques.all()[i]) * (point.reduced_radius / -kick);
      own.add({cell, named.all()[b - list.row_count()].number(), quantum.count(force),
               quantum.count(moment / arm_unit)});
    }
  }

  SupportSums all;
  for (const SupportSum& sum : context.ranks.concatenate(own.all())) all.add(sum);
  const auto older = std::ssize(state.supports);
  for (const SupportSum& sum : all.all())
    state.supports.push_back(
        {sum.cell, sum.body, {quantum.force(sum.force), quantum.force(sum.moment) * arm_unit}});
  std::ranges::inplace_merge(state.supports, state.supports.begin() + older, {},
                             &SupportLoad::cell);
}

void assign_supports(const Vec3d& gravity, SleepState& state) {
  std::vector<SleepCell>& cells = state.cells;
  for (SleepCell& cell : cells) cell.support = no_index;
  std::vector<Index> reached;
  const auto reach = [&](Index cell, Index body) {
    if (!cells[cell].is_asleep() || cells[cell].support != no_index) return;
    cells[cell].support = body;
    reached.push_back(cell);
  };
  for (const bool must_be_floor : {true, false}) {
    std::size_t next = reached.size();
    for (const auto& [cell, body, load] : state.supports) {
      const bool is_floor = dot(load.linear, gravity) > 0.7 * length(load.linear) * length(gravity);
      if (is_floor || !must_be_floor) reach(cell, body);
    }
    for (; next < reached.size(); ++next) {
      const Index body = cells[reached[next]].support;
      state.grid.visit_around(reached[next], 1, [&](Index other) { reach(other, body); });
    }
  }
  for (SleepCell& cell : cells) {
    if (cell.support == no_index) cell.status = CellStatus::awake;
  }
  std::erase_if(state.supports,
                [&](const SupportLoad& each) { return !cells[each.cell].is_asleep(); });
}

std::vector<Screw> loads_on_supports(const SleepState& state, const NamedBodies& named) {
  const LocalIndexMap& index_map = named.mechanisms().bodies();
  std::vector<Screw> loads(named.all().size());
  for (const SupportLoad& each : state.supports) {
    Screw& sum = loads[index_map.place_of(each.body)];
    sum = sum + each.load;
  }
  for (Index i = 0; i < state.cells.size(); ++i) {
    const SleepCell& cell = state.cells[i];
    if (!cell.is_asleep()) continue;
    const Index place = index_map.place_of(cell.support);
    const Vec3d force = to_double(cell.imbalance);
    const Vec3d arm = state.grid.centre_of(i) - named.on_host().bodies[place].centre;
    loads[place] = loads[place] + Screw{force, cross(arm, force)};
  }
  return loads;
}

std::vector<Vec3d> imbalances_on_supports(const SleepState& state, std::size_t body_count) {
  std::vector<Vec3d> forces(body_count);
  for (const SleepCell& cell : state.cells) {
    if (cell.is_asleep()) forces[cell.support] += to_double(cell.imbalance);
  }
  return forces;
}

}  // namespace scree
