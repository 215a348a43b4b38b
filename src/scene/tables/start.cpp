// [start]: an earlier run to begin from.
#include "src/scene/tables/tables.hpp"

namespace scree {

std::filesystem::path read_path(const Field& field, std::string_view expected) {
  if (field.text().empty() || field.text().find('\0') != std::string::npos) {
    field.refuse_type(expected);
  }
  std::filesystem::path path = *field.scope().folder / field.text();
  field.value().content = std::filesystem::absolute(path).string();
  return path;
}

void read_start(const Field& field, Scene& scene) {
  if (const auto from = Table(field, {"from"}).find("from")) {
    scene.start_from = {read_path(*from, "the folder of an earlier run"), from->place()};
  }
}

}  // namespace scree
