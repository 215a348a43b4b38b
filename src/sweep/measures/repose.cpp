#include "src/sweep/measures/repose.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "src/report/scene_outline.hpp"
#include "src/results/file_names.hpp"
#include "src/scene/csv/grain_reader.hpp"
#include "src/scene/csv/rows.hpp"

namespace scree {
namespace {

using HeapSurface = std::vector<Vec3d>;

constexpr std::size_t fewest_surface_points = 8;

/// The highest point in each vertical column of a grid whose cells are 1.5 mean diameters wide.
HeapSurface free_surface_of(std::span<const Grain> grains) {
  double width = 0;
  for (const Grain& grain : grains) width += 3 * grain.radius / static_cast<double>(grains.size());
  std::map<std::array<double, 2>, Vec3d> columns;
  for (const Grain& grain : grains) {
    const Vec3d top = grain.position + Vec3d{0, 0, grain.radius};
    const std::array column{std::floor(top.x / width), std::floor(top.y / width)};
    Vec3d& highest = columns.try_emplace(column, top).first->second;
    if (top.z > highest.z) highest = top;
  }
  HeapSurface points;
  points.reserve(columns.size());
  for (const auto& column : columns) points.push_back(column.second);
  return points;
}

/// A surface whose height is linear in the distance from a point or a line, fitted by least
/// squares.
class SlopeFit {
 public:
  enum class Form { cone, ridge_along_x, ridge_along_y, plane };

  SlopeFit(Form form, const HeapSurface& points) : form_(form) {
    const auto count = static_cast<double>(points.size());
    for (const Vec3d& point : points) centre_ += point / count;
    uphill_ = steepest_direction(points);
    for (const Vec3d& point : points) mean_distance_ += distance(point) / count;
    double variance = 0;
    for (const Vec3d& point : points) {
      variance += square(distance(point) - mean_distance_);
      slope_ += (distance(point) - mean_distance_) * (point.z - centre_.z);
    }
    slope_ = variance > 0 ? slope_ / variance : 0;
    for (const Vec3d& point : points) misfit_ += square(point.z - height_at(point));
  }

  [[nodiscard]] Form form() const { return form_; }
  [[nodiscard]] double misfit() const { return misfit_; }
  [[nodiscard]] double degrees() const { return std::atan(std::fabs(slope_)) * 180 / pi; }
  [[nodiscard]] double height_at(const Vec3d& point) const {
    return centre_.z + slope_ * (distance(point) - mean_distance_);
  }

 private:
  /// The uphill direction of the least-squares plane, by Cramer's rule on the normal equations.
  [[nodiscard]] double steepest_direction(const HeapSurface& points) const {
    Vec3d with_x;
    Vec3d with_y;
    for (const Vec3d& point : points) {
      const Vec3d offset = point - centre_;
      with_x += offset * offset.x;
      with_y += offset * offset.y;
    }
    return std::atan2(with_y.z * with_x.x - with_x.z * with_x.y,
                      with_x.z * with_y.y - with_y.z * with_x.y);
  }

  [[nodiscard]] double distance(const Vec3d& point) const {
    const Vec3d offset = point - centre_;
    if (form_ == Form::cone) return std::hypot(offset.x, offset.y);
    if (form_ == Form::plane) return offset.x * std::cos(uphill_) + offset.y * std::sin(uphill_);
    return std::fabs(form_ == Form::ridge_along_x ? offset.y : offset.x);
  }

  Form form_;
  Vec3d centre_;
  double uphill_ = 0;  ///< rad from x
  double mean_distance_ = 0;
  double slope_ = 0;
  double misfit_ = 0;
};

std::vector<Grain> final_grains(const std::filesystem::path& folder) {
  const SceneOutline outline = read_scene_outline(folder);
  if (!outline.mistake.empty()) throw Failure(2, outline.mistake);
  const std::filesystem::path file = folder / file_names::final_state;
  csv::Rows rows(file, file.string(), true);
  const std::optional<csv::Column>& group = rows.header().columns[csv::group];
  if (!group) throw InputError(rows.header_place(), "there is no column \"group\"");
  csv::GrainReader reader(rows.header(), rows.file(), false, {});
  std::vector<Grain> grains;
  while (rows.next()) {
    if (std::ranges::count(outline.grains_tables, rows.cells()[group->cell]) > 0)
      grains.push_back(reader.read(rows.cells(), rows.line()).grain);
  }
  reader.refuse_doubtful_commas();
  return grains;
}

}  // namespace

std::optional<double> angle_of_repose(std::span<const Grain> grains) {
  HeapSurface surface = free_surface_of(grains);
  if (surface.size() < fewest_surface_points) return std::nullopt;
  // The foot and the tip are rounded, so only the middle 60% of the height is fitted. The height
  // ignores the lowest and highest 1% of the points.
  std::ranges::stable_sort(surface, {}, &Vec3d::z);
  const std::size_t strays = surface.size() / 100;
  const double foot = surface[strays].z;
  const double height = surface[surface.size() - 1 - strays].z - foot;
  const auto middle_by = [&](const auto& height_of) {
    HeapSurface middle = surface;
    std::erase_if(middle, [&](const Vec3d& point) {
      return std::fabs(height_of(point) - foot - height / 2) > 0.3 * height;
    });
    return middle.size() < fewest_surface_points ? surface : middle;
  };

  const HeapSurface middle = middle_by([](const Vec3d& point) { return point.z; });
  using Form = SlopeFit::Form;
  const std::array fits{SlopeFit(Form::cone, middle), SlopeFit(Form::ridge_along_x, middle),
                        SlopeFit(Form::ridge_along_y, middle), SlopeFit(Form::plane, middle)};
  SlopeFit fit = std::ranges::min(fits, {}, &SlopeFit::misfit);
  // Selecting points by their own noisy heights flattens the slope, so select again by the fitted
  // heights, which have no such bias.
  for (int pass = 0; pass < 2; ++pass)
    fit = {fit.form(), middle_by([&](const Vec3d& point) { return fit.height_at(point); })};
  return fit.degrees();
}

double final_angle_of_repose(const std::filesystem::path& folder) {
  if (const std::optional<double> angle = angle_of_repose(final_grains(folder))) return *angle;
  throw InputError((folder / file_names::final_state).string(),
                   "too few grains are left to have an angle of repose");
}

}  // namespace scree
