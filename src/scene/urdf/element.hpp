// One element of a URDF file, whose attributes are read as the types that they need.
#pragma once

#include <tinyxml2.h>

#include <optional>
#include <string>
#include <vector>

#include "kernels/math/vec3.hpp"

namespace scree::urdf {

/// Each reader throws an InputError with the file and the line.
class Element {
 public:
  /// The node and the file's name must outlive it.
  Element(tinyxml2::XMLElement& node, const std::string& file) : node_(&node), file_(&file) {}

  [[nodiscard]] tinyxml2::XMLElement& node() const { return *node_; }
  [[nodiscard]] std::string_view name() const { return node_->Name(); }
  [[nodiscard]] std::string place() const { return place(node_->GetLineNum()); }
  [[nodiscard]] std::string place(int line) const;

  /// The child elements with this name, or all of them if `name` is null.
  [[nodiscard]] std::vector<Element> children(const char* name = nullptr) const;
  /// The child with this name, if any. Refuses a second one.
  [[nodiscard]] std::optional<Element> child(const char* name) const;
  [[nodiscard]] Element required_child(const char* name) const;

  [[nodiscard]] bool has(const char* attribute) const;
  [[nodiscard]] std::string text(const char* attribute) const;
  /// `count` finite numbers, with spaces between.
  [[nodiscard]] std::vector<double> numbers(const char* attribute, std::size_t count) const;
  [[nodiscard]] double number(const char* attribute) const { return numbers(attribute, 1)[0]; }
  [[nodiscard]] double number(const char* attribute, double fallback) const;
  /// As `number`, but the value may be infinite.
  [[nodiscard]] double bound(const char* attribute, double fallback) const;
  [[nodiscard]] Vec3d vector(const char* attribute) const;
  [[nodiscard]] Vec3d vector(const char* attribute, const Vec3d& fallback) const;

  [[noreturn]] void refuse(std::string_view predicate) const;
  [[noreturn]] void refuse(const char* attribute, std::string_view predicate) const;

 private:
  tinyxml2::XMLElement* node_;
  const std::string* file_;
};

}  // namespace scree::urdf
