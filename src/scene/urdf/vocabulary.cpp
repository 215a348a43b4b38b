#include "src/scene/urdf/vocabulary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

namespace scree::urdf {
namespace {

struct Contents {
  Words attributes;
  Words children;
};

/// The supported elements, with their attributes and children. robot.cpp reads exactly these.
const std::map<std::string_view, Contents>& honoured() {
  static const std::map<std::string_view, Contents> elements{
      {"robot", {{"name", "version"}, {"link", "joint"}}},
      {"link", {{"name"}, {"inertial", "collision"}}},
      {"inertial", {{}, {"origin", "mass", "inertia"}}},
      {"origin", {{"xyz", "rpy", "quat_xyzw"}, {}}},
      {"mass", {{"value"}, {}}},
      {"inertia", {{"ixx", "ixy", "ixz", "iyy", "iyz", "izz"}, {}}},
      {"collision", {{"name"}, {"origin", "geometry"}}},
      {"geometry", {{}, {"box", "cylinder", "capsule", "sphere", "mesh"}}},
      {"box", {{"size"}, {}}},
      {"cylinder", {{"radius", "length"}, {}}},
      {"capsule", {{"radius", "length"}, {}}},
      {"sphere", {{"radius"}, {}}},
      {"mesh", {{"filename", "scale"}, {}}},
      {"joint",
       {{"name", "type"}, {"origin", "parent", "child", "axis", "limit", "dynamics", "mimic"}}},
      {"parent", {{"link"}, {}}},
      {"child", {{"link"}, {}}},
      {"axis", {{"xyz"}, {}}},
      {"limit", {{"lower", "upper", "effort", "velocity"}, {}}},
      {"dynamics", {{"damping", "friction"}, {}}},
      {"mimic", {{"joint", "multiplier", "offset"}, {}}}};
  return elements;
}

[[noreturn]] void refuse_xacro(const std::string& place, std::string_view text) {
  throw InputError(place, fmt::format("{} is xacro, not URDF; expand the file first, with "
                                      "`xacro robot.urdf.xacro > robot.urdf`",
                                      cite(text)));
}

class UrdfSupportCheck {
 public:
  explicit UrdfSupportCheck(const Field& include) : include_(include) {
    if (Value* skip = include.value().find("skip")) skip_ = include.entry(*skip).one_or_more();
  }

  void visit(const Element& element) {
    const Contents& contents = honoured().at(element.name());
    visit_attributes(element, contents.attributes);
    visit_text(element);
    for (const Element& child : element.children()) {
      const std::string name(child.name());
      if (name.starts_with("xacro:")) refuse_xacro(child.place(), name);
      const std::string in_full = fmt::format("{}.{}", element.name(), name);
      const bool is_skipped_in_full = is_skipped(in_full);
      if (is_skipped(name) || is_skipped_in_full) {
        element.node().DeleteChild(&child.node());
      } else if (std::ranges::count(contents.children, name) > 0) {
        visit(child);
      } else {
        // Name a misplaced element such as <origin> with its parent, since skipping it by its bare
        // name would also skip the valid ones.
        note(honoured().contains(name) ? in_full : name, fmt::format("<{}>", excerpt(name)),
             element, child.node().GetLineNum(), nearest_word(name, contents.children));
      }
    }
  }

  void conclude() const {
    std::vector<std::string> names;
    for (const Field& entry : skip_) {
      if (const auto meant = misspelt_by(entry.text())) {
        entry.refuse(fmt::format("names {}, which the file does not have; did you mean {}?",
                                 cite(entry.text()), cite(*meant)));
      }
      names.push_back(write_string(entry.text()));
    }
    if (unhonoured_.empty()) return;
    for (const std::string& name : unhonoured_) names.push_back(cite(name));
    throw InputError(
        first_place_,
        fmt::format("Scree cannot honour {}. To run without, give {} the key skip = [{}]",
                    fmt::join(descriptions_, ", "), include_.path(), fmt::join(names, ", ")));
  }

 private:
  void visit_attributes(const Element& element, const Words& known) {
    const tinyxml2::XMLAttribute* next = element.node().FirstAttribute();
    while (next != nullptr) {
      const std::string name = next->Name();
      const std::string value = next->Value();
      const int line = next->GetLineNum();
      next = next->Next();
      if (name == "xmlns" || name.starts_with("xmlns:") || name.starts_with("xsi:")) continue;
      const std::string in_full = fmt::format("{}.{}", element.name(), name);
      if (is_skipped(in_full)) {
        element.node().DeleteAttribute(name.c_str());
      } else if (value.find("${") != std::string::npos || value.find("$(") != std::string::npos) {
        refuse_xacro(element.place(line), value);
      } else if (std::ranges::count(known, name) == 0) {
        note(in_full, "the attribute " + excerpt(name), element, line, nearest_word(name, known));
      }
    }
  }

  /// Reports text inside an element, such as the numbers of <origin>0 0 1</origin>.
  void visit_text(const Element& element) {
    for (const tinyxml2::XMLNode* node = element.node().FirstChild(); node != nullptr;
         node = node->NextSibling()) {
      if (node->ToText() == nullptr) continue;
      const std::string in_full = fmt::format("{}.text", element.name());
      if (!is_skipped(in_full))
        note(in_full, "the text " + cite(node->Value()), element, node->GetLineNum(), {});
    }
  }

  /// The name in the file of which `skipped` seems a misspelling. The test is strict, since one
  /// `skip` list may serve several files.
  [[nodiscard]] std::optional<std::string_view> misspelt_by(const std::string& skipped) const {
    if (met_.contains(skipped)) return std::nullopt;
    Words alike;
    std::ranges::copy_if(met_, std::back_inserter(alike), [&](const std::string& name) {
      return name[0] == skipped[0] && name.size() + 1 >= skipped.size();
    });
    return nearest_word(skipped, alike);
  }

  /// Records that the file has this name, and returns whether the scene skips it.
  bool is_skipped(const std::string& name) {
    met_.insert(name);
    return std::ranges::count(skip_, name, &Field::text) > 0;
  }

  void note(const std::string& name, const std::string& what, const Element& holder, int line,
            std::optional<std::string_view> meant) {
    constexpr std::size_t most_named = 40;
    if (std::ranges::count(unhonoured_, name) > 0 || unhonoured_.size() == most_named) return;
    if (unhonoured_.empty()) first_place_ = holder.place(line);
    unhonoured_.push_back(name);
    descriptions_.push_back(fmt::format("{} in <{}> (line {}{})", what, holder.name(), line,
                                        meant ? fmt::format("; did you mean {}?", *meant) : ""));
  }

  const Field& include_;
  std::vector<Field> skip_;
  std::set<std::string> met_;            ///< every name seen, in the form that `skip` uses
  std::vector<std::string> unhonoured_;  ///< the unsupported names, in the same form
  std::vector<std::string> descriptions_;
  std::string first_place_;
};

}  // namespace

void require_supported(const Element& robot, const Field& include) {
  UrdfSupportCheck support_check(include);
  support_check.visit(robot);
  support_check.conclude();
}

}  // namespace scree::urdf
