#include "src/results/final_state.hpp"

#include <string>

#include "comm/ordered.hpp"
#include "comm/shared_file.hpp"
#include "src/results/csv.hpp"
#include "src/results/grain_columns.hpp"
#include "src/results/ordered_rows.hpp"

namespace scree {
namespace {

double radius_of(const BodyTable& body) {
  const bool is_ball = body.shapes.size() == 1 && body.shapes[0].shape.type == ShapeType::sphere;
  return is_ball ? body.shapes[0].shape.radius : 0;
}

/// Converts the named bodies to `Grain` records, so that they are written by the same code. Their
/// ids come after those of the initial grains, and before those of poured grains.
std::vector<Grain> bodies_as_grains(const Scene& scene, const StepReport& report) {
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

void append_body(std::string& rows, const Scene& scene, const Grain& grain) {
  const std::size_t start = rows.size();
  for_each_visible_grain_field([&](const auto& field) { append_cells(rows, field, grain, scene); });
  rows.erase(start, 1).push_back('\n');
}

}  // namespace

void write_final_state(const std::filesystem::path& path, const Scene& scene,
                       const StepReport& report, std::span<const Grain> own_grains,
                       const Communicator& ranks) {
  SharedFile file(path, ranks, SharedFile::Writers::all);
  file.append_once(grain_header() + '\n');
  const std::vector<Grain> named =
      ranks.is_root() ? bodies_as_grains(scene, report) : std::vector<Grain>{};
  const auto body_at = [&](std::size_t i) {
    return i < own_grains.size() ? own_grains[i] : named[i - own_grains.size()];
  };
  const Ordering ordering(
      own_grains.size() + named.size(), [&](std::size_t i) { return body_at(i).id; }, ranks);
  OrderedRows<Grain> rows(file, ordering, body_at, [&](std::string& text, const Grain& grain) {
    append_body(text, scene, grain);
  });
  ordering.stream(body_at, &Grain::id, [&](std::span<const Grain> batch) { rows.write(batch); });
  file.finish();
}

}  // namespace scree
