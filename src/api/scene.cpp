#include "src/scene/scene.hpp"

#include <fmt/format.h>

#include <scree/scene.hpp>

#include "src/api/public_errors.hpp"
#include "src/scene/assemblies/library.hpp"

namespace scree::api {

Scene Scene::load(const std::filesystem::path& file) {
  return parse(with_public_errors([&] { return read_scene_text(file, file.string()); }), file);
}

Scene Scene::parse(std::string text, const std::filesystem::path& file) {
  Scene scene;
  scene.text_ = std::move(text);
  // The program may change its folder before it starts the simulation.
  scene.file_ = std::filesystem::absolute(file);
  return scene;
}

Scene& Scene::set(const std::string& key, const std::string& value) {
  changes_.push_back(key + '=' + value);
  return *this;
}

Scene& Scene::set(const std::string& key, double value) { return set(key, fmt::to_string(value)); }

std::string Scene::expanded() const {
  return with_public_errors([&] { return scene_as_read(parse_scene(text_, file_, changes_)); });
}

}  // namespace scree::api
