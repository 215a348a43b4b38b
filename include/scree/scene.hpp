// What is to be simulated.
#pragma once

#include <filesystem>
#include <scree/errors.hpp>
#include <string>
#include <vector>

namespace scree::api {

/// The TOML of a scene, and changes to it. It is checked by `expanded`, and by a Simulation.
class SCREE_API Scene {
 public:
  /// Throws InputError if the file cannot be read.
  static Scene load(const std::filesystem::path& file);
  /// Messages call the text `file`, and its paths are relative to that.
  static Scene parse(std::string text, const std::filesystem::path& file = "scene");

  /// As `--set KEY=VALUE`: the value is TOML, a word or a formula.
  Scene& set(const std::string& key, const std::string& value);
  Scene& set(const std::string& key, double value);

  /// As TOML, with its changes, its defaults and absolute paths. Throws InputError.
  [[nodiscard]] std::string expanded() const;

 private:
  friend class Simulation;
  Scene() = default;

  std::string text_;
  std::filesystem::path file_;
  std::vector<std::string> changes_;
};

}  // namespace scree::api
