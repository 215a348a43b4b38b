#include "src/results/final_state.hpp"

#include <string>
#include <utility>

#include "comm/ordered.hpp"
#include "comm/shared_file.hpp"
#include "src/results/csv.hpp"
#include "src/results/grain_columns.hpp"

namespace scree {
namespace {

double radius_of(const BodyTable& body) {
  const bool is_ball = body.shapes.size() == 1 && body.shapes[0].shape.type == ShapeType::sphere;
  return is_ball ? body.shapes[0].shape.radius : 0;
}

/// Named bodies are numbered after the grains of the start, and before those that are poured. Each
/// stands in as a grain, to be written like them.
std::vector<Grain> stand_ins(const Scene& scene, const StepReport& report) {
  std::vector<Grain> grains;
  for (std::size_t i = 0; i < report.named.size(); ++i) {
    const BodyReport& body = report.named[i];
    grains.push_back({body.pose.position, body.pose.orientation, body.velocity,
                      body.angular_velocity, radius_of(scene.bodies[i]), body.id,
                      static_cast<Index>(scene.grains.size() + i)});
  }
  return grains;
}

/// Adds a comma and a cell for each of the field's columns.
template <class Type>
void append_cells(std::string& row, const GrainField<Type>& field, const Grain& grain,
                  const Scene& scene) {
  if constexpr (std::is_integral_v<Type>) {
    row += ',';
    row += describes(field, &Grain::group) ? scene.group_name(grain.group)
                                           : std::to_string(grain.*field.member);
  } else {
    for (const double number : components_of(grain.*field.member)) append_field(row, number);
  }
}

std::string rows_of(const Scene& scene, std::span<const Grain> grains) {
  std::string rows;
  std::string row;
  for (const Grain& grain : grains) {
    row.clear();
    for_each_visible_grain_field(
        [&](const auto& field) { append_cells(row, field, grain, scene); });
    rows.append(row, 1).push_back('\n');
  }
  return rows;
}

}  // namespace

void write_final_state(const std::filesystem::path& path, const Scene& scene,
                       const StepReport& report, std::span<const Grain> own_grains,
                       const Communicator& ranks) {
  SharedFile file(path, ranks);
  file.append_once(grain_header() + '\n');
  std::vector<Grain> named = stand_ins(scene, report);
  visit_in_order(
      own_grains, [](const Grain& grain) { return grain.id; }, ranks,
      [&](std::span<const Grain> batch) {
        const BodyId first_named = named.empty() ? ~BodyId{0} : named[0].id;
        const auto later = std::ranges::lower_bound(batch, first_named, {}, &Grain::id);
        file.append(rows_of(scene, {batch.begin(), later}));
        if (ranks.max(later != batch.end() ? 1 : 0) == 0) return;
        file.append_once(rows_of(scene, std::exchange(named, {})));
        file.append(rows_of(scene, {later, batch.end()}));
      });
  file.append_once(rows_of(scene, named));
  file.finish();
}

}  // namespace scree
