#include "src/scene/urdf/robot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "src/scene/unit_length.hpp"
#include "src/scene/urdf/vocabulary.hpp"

namespace scree::urdf {
namespace {

/// Numbers the links or the joints, by the names that the file gives them.
class ElementIndex {
 public:
  ElementIndex(const std::vector<Element>& elements, const char* kind) : kind_(kind) {
    std::map<std::string, std::string> places;
    for (const Element& element : elements) {
      std::string name = element.text("name");
      numbers_.emplace(name, static_cast<Index>(names_.size()));
      std::ranges::replace_if(name, is_punctuation, '_');
      const auto [first, is_new] = places.emplace(name, element.place());
      if (!is_new) {
        element.refuse("name", fmt::format("makes the name {}, as the {} at {} does; rename one",
                                           cite(name), kind, first->second));
      }
      names_.push_back(std::move(name));
    }
  }

  [[nodiscard]] const std::string& name_in_scene(std::size_t number) const {
    return names_[number];
  }

  [[nodiscard]] Index named_by(const Element& element) const {
    const std::string name = element.text(kind_);
    if (const auto found = numbers_.find(name); found != numbers_.end()) return found->second;
    Words known;
    for (const auto& entry : numbers_) known.emplace_back(entry.first);
    element.refuse(kind_, fmt::format("names an unknown {}; {}", kind_,
                                      suggest(name, known, fmt::format("{}s", kind_))));
  }

 private:
  static bool is_punctuation(unsigned char byte) {
    return byte < 0x80 && std::isalnum(byte) == 0 && byte != '-' && byte != ' ';
  }

  const char* kind_;
  std::map<std::string, Index> numbers_;
  std::vector<std::string> names_;
};

Pose read_origin(const Element& holder) {
  const std::optional<Element> origin = holder.child("origin");
  if (!origin) return {};
  Pose pose{origin->vector("xyz", {})};
  if (origin->has("quat_xyzw")) {
    if (origin->has("rpy")) origin->refuse("quat_xyzw", "cannot go with rpy; keep one");
    const std::vector<double> q = origin->numbers("quat_xyzw", 4);
    const std::optional<Quaternion> unit = with_unit_length({q[3], {q[0], q[1], q[2]}});
    if (!unit) origin->refuse("quat_xyzw", "is zero, which is no rotation");
    pose.orientation = *unit;
  }
  // Roll, pitch and yaw are turns about the fixed x, y and z, in that order.
  const Vec3d angles = origin->vector("rpy", {});
  for (int axis = 0; axis < 3; ++axis) {
    if (!limits::component.holds(angles[axis])) origin->refuse("rpy", "is too large");
    Vec3d turn;
    turn[axis] = angles[axis];
    pose.orientation = turned(pose.orientation, turn);
  }
  return pose;
}

Inertial read_inertial(const Element& element) {
  const Element mass = element.required_child("mass");
  if (mass.number("value") < 0) mass.refuse("value", "must be 0 or more");
  const Element inertia = element.required_child("inertia");
  const double xy = inertia.number("ixy", 0);
  const double xz = inertia.number("ixz", 0);
  const double yz = inertia.number("iyz", 0);
  const Tensor tensor{{inertia.number("ixx"), xy, xz},
                      {xy, inertia.number("iyy"), yz},
                      {xz, yz, inertia.number("izz")}};
  const Pose origin = read_origin(element);
  return {inertia.place(), mass.number("value"), origin.position,
          rotate(origin.orientation, tensor)};
}

Collision read_collision(const Element& element) {
  const Element geometry = element.required_child("geometry");
  const std::vector<Element> solids = geometry.children();
  if (solids.size() != 1)
    geometry.refuse("needs just one of <box>, <cylinder>, <capsule>, <sphere> and <mesh>");
  const Element& solid = solids[0];
  Value shape;
  shape.set("type", {std::string(solid.name())});
  if (solid.name() == "box") {
    shape.set("size", list_of(solid.vector("size")));
  } else if (solid.name() == "mesh") {
    shape.set("file", {solid.text("filename")});
    const Vec3d scale = solid.vector("scale", {1, 1, 1});
    const bool is_uniform = scale.x > 0 && scale.x == scale.y && scale.x == scale.z;
    shape.set("scale", is_uniform ? Value{scale.x} : list_of(scale));
  } else {
    shape.set("radius", {solid.number("radius")});
    if (solid.name() != "sphere") shape.set("length", {solid.number("length")});
  }
  shape.locate(solid.place());
  return {read_origin(element), std::move(shape)};
}

Link read_link(const Element& element, const std::string& name) {
  Link link{.name = name, .place = element.place()};
  if (const auto inertial = element.child("inertial")) link.inertial = read_inertial(*inertial);
  for (const Element& collision : element.children("collision"))
    link.collisions.push_back(read_collision(collision));
  return link;
}

Joint::Type read_type(const Element& joint) {
  const Words types{"fixed", "floating", "continuous", "revolute", "prismatic"};  // in Type's order
  const std::string type = joint.text("type");
  const auto found = std::ranges::find(types, type);
  if (found != types.end()) return static_cast<Joint::Type>(found - types.begin());
  joint.refuse("type", type == "planar"
                           ? "cannot be honoured; write it as two prismatic joints and a "
                             "continuous one, with links between that have mass"
                           : "cannot be honoured; " + suggest(type, types, "types"));
}

Limit read_limit_of(const Element& joint) {
  const std::optional<Element> element = joint.child("limit");
  if (!element) return {.place = joint.place()};
  Limit limit{.place = element->place(),
              .effort = element->bound("effort", infinity),
              .velocity = element->bound("velocity", infinity)};
  // Converters from SDF write 1e16 for a side that is open.
  const auto side = [&](const char* attribute) {
    const double value = element->bound(attribute, 0);
    return limits::component.holds(value) ? value : std::copysign(infinity, value);
  };
  if (element->has("lower") || element->has("upper")) limit.range = {side("lower"), side("upper")};
  return limit;
}

/// Reads all of a joint except its name, its links and its <mimic>.
Joint read_joint_alone(const Element& element) {
  Joint joint{.place = element.place(), .type = read_type(element), .origin = read_origin(element)};
  // Exporters give a fixed joint an axis, limits and dynamics too, none of which can act on it.
  if (joint.type == Joint::Type::fixed) return joint;
  if (const auto dynamics = element.child("dynamics")) {
    joint.damping = dynamics->number("damping", 0);
    joint.friction = dynamics->number("friction", 0);
    if (!joint.has_coordinate() && (joint.damping != 0 || joint.friction != 0))
      dynamics->refuse("cannot be honoured on a floating joint; remove it");
  }
  if (!joint.has_coordinate()) return joint;
  if (const auto axis = element.child("axis")) {
    const std::optional<Quaternion> unit = with_unit_length({0, axis->vector("xyz", joint.axis)});
    if (!unit) axis->refuse("xyz", "is zero, so it has no direction");
    joint.axis = unit->v;
  }
  joint.limit = read_limit_of(element);
  if (joint.type == Joint::Type::continuous) joint.limit.range = {-infinity, infinity};
  return joint;
}

void read_joints_of(const std::vector<Element>& elements, const ElementIndex& links, Robot& robot) {
  const ElementIndex joints(elements, "joint");
  for (const Element& element : elements) {
    const auto number = static_cast<Index>(robot.joints.size());
    Joint& joint = robot.joints.emplace_back(read_joint_alone(element));
    joint.name = joints.name_in_scene(number);
    joint.parent = links.named_by(element.required_child("parent"));
    joint.child = links.named_by(element.required_child("child"));
    Link& child = robot.links[joint.child];
    if (child.joint != no_index) {
      element.required_child("child").refuse(
          "link", fmt::format("is the child of {} too. A URDF is a tree; close a loop with a "
                              "[joint.NAME] of the scene",
                              cite(robot.joints[child.joint].name)));
    }
    child.joint = number;
    const std::optional<Element> mimic = element.child("mimic");
    if (!mimic || joint.type == Joint::Type::fixed) continue;
    if (!joint.has_coordinate()) mimic->refuse("cannot be honoured on a floating joint; remove it");
    joint.mimic = {mimic->place(), joints.named_by(*mimic), mimic->number("multiplier", 1),
                   mimic->number("offset", 0)};
  }
}

std::vector<Index> order_from_the_root(const Robot& robot) {
  std::vector<Index> order;
  std::vector<std::vector<Index>> children(robot.links.size());
  for (Index number = 0; number < robot.links.size(); ++number) {
    const Link& link = robot.links[number];
    if (link.joint != no_index) {
      children[robot.joints[link.joint].parent].push_back(number);
    } else if (order.empty()) {
      order.push_back(number);
    } else {
      throw InputError(link.place,
                       fmt::format("neither the link {} nor {} is the child of a joint, but a "
                                   "robot has one root",
                                   cite(link.name), cite(robot.links[order[0]].name)));
    }
  }
  std::vector<bool> is_reached(robot.links.size());
  for (std::size_t next = 0; next < order.size(); ++next) {
    const Index link = order[next];
    is_reached[link] = true;
    order.insert(order.end(), children[link].begin(), children[link].end());
  }
  for (const Joint& joint : robot.joints) {
    if (is_reached[joint.child]) continue;
    throw InputError(joint.place, fmt::format("the joint {} is on a loop, or hangs from one. A "
                                              "URDF is a tree; close a loop with a [joint.NAME] "
                                              "of the scene",
                                              cite(joint.name)));
  }
  return order;
}

const char* describe_xml_error(tinyxml2::XMLError error) {
  switch (error) {
    case tinyxml2::XML_ERROR_EMPTY_DOCUMENT:
      return "it is empty";
    case tinyxml2::XML_ERROR_MISMATCHED_ELEMENT:
      return "the element that opens here is closed by another name, or not at all";
    case tinyxml2::XML_ERROR_PARSING_ATTRIBUTE:
      return "an attribute is there twice, or is not written as name=\"value\"";
    case tinyxml2::XML_ERROR_PARSING_DECLARATION:
      return "<?xml ...?> must come first";
    case tinyxml2::XML_ELEMENT_DEPTH_EXCEEDED:
      return "its elements nest too deeply";
    default:
      return "what begins here is malformed, or has been cut short";
  }
}

Element root_of(tinyxml2::XMLDocument& document, const std::string& file_name) {
  if (document.Error() || document.RootElement() == nullptr) {
    throw InputError(fmt::format("{}:{}", file_name, max(document.ErrorLineNum(), 1)),
                     fmt::format("the file is not valid XML: {}",
                                 document.Error() ? describe_xml_error(document.ErrorID())
                                                  : "it has no element"));
  }
  const Element root(*document.RootElement(), file_name);
  if (root.name() != "robot") root.refuse("is not URDF, whose outermost element is <robot>");
  if (tinyxml2::XMLElement* stray = root.node().NextSiblingElement())
    Element(*stray, file_name).refuse("comes after the end of <robot>");
  if (root.has("version") && !root.text("version").starts_with("1."))
    root.refuse("version", "cannot be honoured; Scree reads version 1 of URDF");
  return root;
}

}  // namespace

Robot read_robot(std::string_view text, const std::string& file_name, const Field& include) {
  if (text.size() > limits::scene_bytes) {
    throw InputError(file_name,
                     fmt::format("a URDF file may have at most {} bytes", limits::scene_bytes));
  }
  tinyxml2::XMLDocument document;
  document.Parse(text.data(), text.size());
  const Element root = root_of(document, file_name);
  require_supported(root, include);

  const std::vector<Element> elements = root.children("link");
  if (elements.empty()) root.refuse("needs <link>");
  constexpr std::size_t most_links = 10'000;
  if (elements.size() > most_links)
    elements[most_links].refuse(fmt::format("is one too many: the limit is {}", most_links));
  const ElementIndex links(elements, "link");
  Robot robot;
  for (const Element& element : elements)
    robot.links.push_back(read_link(element, links.name_in_scene(robot.links.size())));
  read_joints_of(root.children("joint"), links, robot);
  robot.from_the_root = order_from_the_root(robot);
  return robot;
}

}  // namespace scree::urdf
