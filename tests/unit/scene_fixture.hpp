// What the tests of scene files share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "kernels/failure.hpp"
#include "src/scene/scene.hpp"

namespace scree::scene_fixture {

/// Parses `text` as "s.toml", followed by a [time] table and the material "glass".
inline Scene scene_with(const std::string& text, const std::vector<std::string>& overrides = {}) {
  return parse_scene(
      text + "\n[time]\nstep = 1e-3\nend = 1\n[material.glass]\ndensity = 2500\nfriction = 0.4\n",
      "s.toml", overrides);
}

/// The message of the InputError that `action` throws.
template <class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

inline std::string refusal(const std::string& text,
                           const std::vector<std::string>& overrides = {}) {
  return refusal_of([&] { scene_with(text, overrides); });
}

inline testing::Matcher<std::string> says(const std::string& place, const std::string& cause) {
  return testing::AllOf(testing::StartsWith(place + ": "), testing::HasSubstr(cause));
}

inline testing::Matcher<Vec3d> is_at(const Vec3d& expected, double within = 1e-12) {
  return testing::ResultOf([=](const Vec3d& found) { return length(found - expected); },
                           testing::Le(within));
}

/// A folder that goes when the test ends.
class Folder {
 public:
  Folder() { std::filesystem::create_directories(path_); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  [[nodiscard]] std::filesystem::path write(const std::string& name,
                                            const std::string& bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("scree-scene-" + std::to_string(getpid()));
};

/// From the origin to [1, 1, 1].
inline constexpr const char* cube_obj =
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
    "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

/// A shape's table, with `more` keys.
inline std::string shape_from(const std::string& type, const std::filesystem::path& file,
                              const std::string& more = "") {
  return "{ type = '" + type + "', file = '" + file.string() + "'" + more + " }";
}

/// The body "b", which ends on line 3.
inline std::string body_of(const std::string& shape) {
  return "[body.b]\nmaterial = 'glass'\nshape = " + shape + "\n";
}

/// With a byte order mark.
inline std::string in_utf16(const std::u16string& text, bool big_endian = false) {
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit & 0xFF);
    bytes += static_cast<char>(big_endian ? unit & 0xFF : unit >> 8);
  }
  return bytes;
}

}  // namespace scree::scene_fixture
