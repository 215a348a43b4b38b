#include "src/step/sleep/cell_rules.hpp"

#include <algorithm>

#include "kernels/detect/envelope.hpp"

namespace scree {
namespace {

/// Every rank holds the whole grid, so a larger bed gets wider cells.
constexpr double most_sleep_cells = 1U << 17U;
// These three are fractions of a cell's load.
constexpr double most_imbalance = 0.1;
constexpr double overload = 0.3;
constexpr double most_change_of_load = 0.1;
/// The fraction of a cell's grains that may move. Rattlers roll about long after a bed has come to
/// rest.
constexpr double most_creeping = 0.2;

/// The net force ÷ the load over the block of cells around `centre`, or a fifth of that ratio for
/// the cell alone if larger. Force chains shift by chance, which affects one cell far more than a
/// block.
double imbalance_around(const SleepState& state, Index centre) {
  Vec3d force;
  double load = 0;
  state.grid.visit_around(centre, 1, [&](Index i) {
    const SleepCell& cell = state.cells[i];
    if (cell.status != CellStatus::listed) return;
    force += to_double(cell.imbalance);
    load += cell.load;
  });
  const SleepCell& own = state.cells[centre];
  return max(length(force) / load, 0.2 * length(own.imbalance) / own.load);
}

bool has_applied_load(const BodyTable& body) {
  const auto acts = [](const Formula& formula) { return formula.constant() != 0.0; };
  return std::ranges::any_of(body.force, acts) || std::ranges::any_of(body.torque, acts);
}

}  // namespace

SleepLimits::SleepLimits(const Model& model)
    : rest_speed(0.005 * root(length(model.scene.gravity) * model.min_radius)),
      waking_speed(10 * rest_speed),
      calm_time(4 * root(model.max_grain_radius / length(model.scene.gravity))),
      overlap(model.solver.max_overlap * model.min_radius) {}

double creeping_speed(const SleepLimits& limits, const NamedBodies& named) {
  constexpr double share_of_tool = 0.01;
  double least = limits.rest_speed;
  const auto note = [&](std::span<const Index> bodies, bool is_driven) {
    double speed = 0;
    bool is_loaded = false;
    bool is_prescribed = false;
    for (const Index i : bodies) {
      const NamedBody& body = named.all()[i];
      const auto speed_of = [&](const Screw& velocity) {
        return length(velocity.linear) + length(velocity.angular) * body.extent();
      };
      const double of_belt = speed_of(body.surface_velocity());
      speed = max(speed, speed_of(body.state().velocity) + of_belt);
      is_loaded = is_loaded || !(body.state().load.linear == Vec3d{});
      is_prescribed = is_prescribed || speed_of(body.prescribed_velocity()) + of_belt > 0;
      is_driven = is_driven || has_applied_load(body.table());
    }
    // A free body at rest still jitters with the solver's error.
    const bool moves = is_prescribed || (is_driven && speed > 0.01 * limits.rest_speed);
    if (is_loaded && moves) least = min(least, share_of_tool * speed);
  };
  for (const Linkage& mechanism : named.mechanisms().all())
    note(mechanism.bodies, !mechanism.joints.empty());
  for (Index i = 0; i < named.all().size(); ++i) {
    if (!is_free(named.all()[i].table())) note({&i, 1}, false);
  }
  return named.mechanisms().least(least);
}

SleepGrid grid_around(const Model& model, const Rules& rules, Box box, const SleepGrid& old) {
  const double radius = model.max_grain_radius;
  double width = 3 * (model.min_radius + radius) + 2 * least_envelope(rules, radius);
  for (int axis = 0; axis < 3; ++axis) {
    const double growth = old.size() > 0 ? (box.high[axis] - box.low[axis]) / 4 : 0;
    const double old_high = old.low[axis] + old.width[axis] * old.counts[axis];
    box.low[axis] -= radius + (box.low[axis] < old.low[axis] ? growth : 0);
    box.high[axis] += width + (box.high[axis] > old_high ? growth : 0);
  }

  SleepGrid grid{.low = box.low};
  for (double count = infinity; count > most_sleep_cells; width *= 1.25) {
    count = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double period = rules.periodicity.period()[axis];
      const double wanted = period > 0 ? std::floor(period / width)
                                       : std::ceil((box.high[axis] - box.low[axis]) / width);
      const double cells = clamp(wanted, 1.0, 2 * most_sleep_cells);
      grid.counts[axis] = static_cast<int>(cells);
      grid.width[axis] = max(period / cells, width);
      grid.wraps[axis] = period > 0 ? 1 : 0;
      if (period > 0) grid.low[axis] = rules.periodicity.low()[axis];
      count *= cells;
    }
  }
  return grid;
}

std::vector<Index> overloaded_cells(const SleepState& state, std::span<const Index> listed) {
  std::vector<Index> overloaded;
  for (const Index cell : listed) {
    if (imbalance_around(state, cell) > overload) overloaded.push_back(cell);
  }
  return overloaded;
}

std::vector<bool> update_cell_statuses(const SleepLimits& limits,
                                       const std::vector<CellReading>& readings,
                                       std::optional<double> time, SleepState& state) {
  std::vector<SleepCell>& cells = state.cells;
  const auto is_listed = [&](Index i) { return cells[i].status == CellStatus::listed; };
  for (Index i = 0; i < cells.size(); ++i) {
    if (is_listed(i)) cells[i].imbalance = readings[i].net_force;
  }
  std::vector<bool> is_loaded(cells.size());
  for (Index i = 0; i < cells.size(); ++i)
    is_loaded[i] = is_listed(i) && imbalance_around(state, i) > most_imbalance;

  std::vector<bool> fallen_asleep(cells.size());
  for (Index i = 0; i < cells.size(); ++i) {
    SleepCell& cell = cells[i];
    const CellReading& found = readings[i];
    const bool is_disturbed = found.is_disturbed || found.overlap > limits.overlap;
    if (cell.is_asleep()) {
      if (is_disturbed || is_loaded[i] || found.awake > 0) cell = {};
    } else if (is_disturbed || found.creeping > most_creeping * found.awake ||
               !(length(found.net_force) < most_imbalance / 2 * found.load)) {
      cell = {};
    } else if (time && std::fabs(found.load - cell.load) > most_change_of_load * cell.load) {
      cell = {.calm_since = *time, .load = found.load};
    } else if (time && *time - cell.calm_since >= limits.calm_time) {
      cell = {.status = CellStatus::listed,
              .calm_since = cell.calm_since,
              .load = found.load,
              .imbalance = found.net_force,
              .overlap = found.overlap,
              .contact_ends = found.contact_ends,
              .grains = found.awake};
      fallen_asleep[i] = true;
    }
  }
  return fallen_asleep;
}

void choose_listed_cells(const std::vector<bool>& occupied, SleepState& state) {
  std::vector<SleepCell>& cells = state.cells;
  for (SleepCell& cell : cells) {
    if (cell.is_asleep()) cell.status = CellStatus::dormant;
  }
  for (Index i = 0; i < cells.size(); ++i) {
    if (cells[i].is_asleep() || !occupied[i]) continue;
    state.grid.visit_around(i, 1, [&](Index other) {
      if (cells[other].is_asleep()) cells[other].status = CellStatus::listed;
    });
  }
}

}  // namespace scree
