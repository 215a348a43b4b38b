// The readers of the formats of meshes. They throw InputError.
#pragma once

#include <span>

#include "src/scene/csv/numbers.hpp"
#include "src/scene/meshes/triangle_file.hpp"
#include "src/scene/text_file.hpp"
#include "src/scene/wording.hpp"

namespace scree::meshes {

/// The lines of a text file as words, without comments and empty lines.
class Statements {
 public:
  Statements(const std::filesystem::path& path, const std::string& place) : file_(path, place) {}

  /// False at the end of the file.
  bool next();

  /// The first word, in lower case.
  [[nodiscard]] const std::string& keyword() const { return keyword_; }
  [[nodiscard]] std::span<const std::string_view> arguments() const {
    return std::span(words_).subspan(1);
  }
  /// The first three arguments, as a point.
  Vec3d point();

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  bool read_joined_line();

  TextFile file_;
  csv::Numbers numbers_{';'};
  std::string line_;
  Words words_;
  std::string keyword_;
};

/// Decides by the file's size and bytes, not by its first word: many binary files begin with
/// "solid", as text files do.
bool is_binary_stl(const std::filesystem::path& path);
TriangleSoup read_binary_stl(const std::filesystem::path& path);

// Both begin at the current statement.
TriangleSoup read_text_stl(Statements& text);
TriangleFile read_obj(Statements& text);

/// Triangulates a polygon, which may be concave, into `triangles`. False if it crosses itself.
bool add_polygon(std::vector<Vec3d> corners, TriangleSoup& triangles);

}  // namespace scree::meshes
