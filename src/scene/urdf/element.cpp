#include "src/scene/urdf/element.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>
#include <utility>

#include "src/scene/wording.hpp"

namespace scree::urdf {
namespace {

/// A word that is not a number gives NaN.
std::vector<double> numbers_in(const std::string& text) {
  std::vector<double> numbers;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const char* end = word.data() + word.size();
    const bool has_plus = word.starts_with('+') && !word.starts_with("+-");
    double number = 0;
    const auto result = std::from_chars(word.data() + (has_plus ? 1 : 0), end, number);
    numbers.push_back(result.ec == std::errc{} && result.ptr == end ? number : std::nan(""));
  }
  return numbers;
}

}  // namespace

std::string Element::place(int line) const { return fmt::format("{}:{}", *file_, line); }

std::vector<Element> Element::children(const char* name) const {
  std::vector<Element> found;
  for (tinyxml2::XMLElement* next = node_->FirstChildElement(name); next != nullptr;
       next = next->NextSiblingElement(name)) {
    found.emplace_back(*next, *file_);
  }
  return found;
}

std::optional<Element> Element::child(const char* name) const {
  const std::vector<Element> found = children(name);
  if (found.empty()) return std::nullopt;
  if (found.size() > 1)
    found[1].refuse(fmt::format("is the second in its <{}>; keep one", this->name()));
  return found[0];
}

Element Element::required_child(const char* name) const {
  const std::optional<Element> found = child(name);
  if (!found) refuse(fmt::format("needs <{}>", name));
  return *found;
}

bool Element::has(const char* attribute) const { return node_->Attribute(attribute) != nullptr; }

std::string Element::text(const char* attribute) const {
  if (!has(attribute)) refuse(fmt::format("needs the attribute {}", attribute));
  std::string value = node_->Attribute(attribute);
  if (!is_utf8(value)) refuse(attribute, "is not UTF-8; save the file as UTF-8");
  return value;
}

std::vector<double> Element::numbers(const char* attribute, std::size_t count) const {
  std::vector<double> found = numbers_in(text(attribute));
  if (found.size() != count ||
      !std::ranges::all_of(found, [](double number) { return std::isfinite(number); })) {
    refuse(attribute,
           count == 1 ? "must be a finite number, such as 0.5"
                      : fmt::format("must be {} numbers such as 0.5, with spaces between", count));
  }
  return found;
}

double Element::number(const char* attribute, double fallback) const {
  return has(attribute) ? number(attribute) : fallback;
}

double Element::bound(const char* attribute, double fallback) const {
  if (!has(attribute)) return fallback;
  const std::vector<double> found = numbers_in(text(attribute));
  return found.size() == 1 && std::isinf(found[0]) ? found[0] : number(attribute);
}

Vec3d Element::vector(const char* attribute) const {
  const std::vector<double> found = numbers(attribute, 3);
  return {found[0], found[1], found[2]};
}

Vec3d Element::vector(const char* attribute, const Vec3d& fallback) const {
  return has(attribute) ? vector(attribute) : fallback;
}

void Element::refuse(std::string_view predicate) const {
  throw InputError(place(), fmt::format("<{}> {}", excerpt(name()), predicate));
}

void Element::refuse(const char* attribute, std::string_view predicate) const {
  const tinyxml2::XMLAttribute& found = *std::as_const(*node_).FindAttribute(attribute);
  throw InputError(place(found.GetLineNum()),
                   fmt::format("<{} {}={}> {}", name(), attribute, cite(found.Value()), predicate));
}

}  // namespace scree::urdf
