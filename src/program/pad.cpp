// scree pad
#include <fmt/format.h>

#include "comm/shared_file.hpp"
#include "kernels/failure.hpp"
#include "src/program/commands.hpp"
#include "src/results/folder.hpp"
#include "src/results/ownership.hpp"
#include "src/scene/limits.hpp"
#include "src/scene/meshes/triangle_file.hpp"
#include "src/scene/shapes/clump_fit.hpp"
#include "src/scene/shapes/solid_mass.hpp"

namespace scree {
namespace {

void require_within(const char* option, double value, const limits::Range& range) {
  if (range.holds(value)) return;
  throw InputError(option, fmt::format("must be from {:g} to {:g}{}, not {}", range.low, range.high,
                                       range.unit, value));
}

std::vector<BodyShape> fit_clump(const Options& options) {
  require_within("--error", options.error, {2 * limits::radius.low, limits::radius.high, " m"});
  require_within("--scale", options.scale, limits::scale);
  std::error_code missing;
  if (std::filesystem::equivalent(options.mesh, options.out, missing)) {
    throw InputError("--out", "names the mesh, which the clump would replace; choose another file");
  }
  if (!options.overwrite) refuse_to_replace(options.out);
  TriangleSoup triangles = read_triangle_file(options.mesh, options.mesh.string()).triangles;
  rescale(triangles, options.scale);
  return fit_sphere_clump(triangles, options.error, options.mesh.string());
}

}  // namespace

void pad_mesh(const Options& options, const Communicator& ranks) {
  std::vector<BodyShape> spheres;
  ranks.together([&] {
    if (ranks.is_root()) spheres = fit_clump(options);
  });
  std::string text = "x,y,z,r\n";
  for (const auto& [shape, pose] : spheres) {
    const auto& [x, y, z] = pose.position;
    text += fmt::format("{},{},{},{}\n", x, y, z, shape.radius);
  }
  as_input_error([&] { replace_file(options.out, text, ranks); });
  if (!ranks.is_root()) return;
  fmt::print("{}: {} spheres, within {:g} m of the mesh; together they fill {:.4g} m³\n",
             options.out.string(), spheres.size(), options.error, mass_of(spheres, {}, 1).mass);
}

}  // namespace scree
