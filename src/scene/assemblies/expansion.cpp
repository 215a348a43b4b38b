#include "src/scene/assemblies/expansion.hpp"

#include <fmt/format.h>

namespace scree {

std::optional<Field> Copy::find(const char* kind) const {
  Value* found = tables != nullptr ? tables->find(kind) : nullptr;
  if (found == nullptr) return std::nullopt;
  return Field(*found, kind, scope);
}

Expansion::Expansion(Value& document, const AssemblyFiles& files, Scene& scene)
    : scene_(scene), document_(document), folder_(scene.file.parent_path()), materials_(scene) {
  for (const auto& file : files) folders_[file.first] = file.second.parent_path();
  all_.shapes = &shapes_;
  copies_.push_back(
      {.scope = {.all = &all_, .folder = &folder_, .keeps_defaults = true}, .tables = &document});
  current_ = &copies_.front();
}

std::string Expansion::include_trace() const {
  std::string text;
  for (const Copy* copy = current_; copy->instancer; copy = copy->outer) {
    text += fmt::format("{}in {}, from {} at {}", text.empty() ? " [" : "; ", copy->name,
                        copy->instancer->path(), copy->instancer->place());
  }
  return text.empty() ? text : text + ']';
}

/// Makes `copy` the current one. Warnings raised in the previous copy gain its include trace, or
/// are dropped if another copy has raised the same.
void Expansion::enter(const Copy& copy) {
  std::vector<std::string>& warnings = scene_.warnings;
  while (traced_warnings_ < warnings.size()) {
    if (!current_->instancer || warnings_of_copies_.insert(warnings[traced_warnings_]).second) {
      warnings[traced_warnings_++] += include_trace();
    } else {
      warnings.erase(warnings.begin() + static_cast<std::ptrdiff_t>(traced_warnings_));
    }
  }
  all_.temporary_defaults.clear();
  current_ = &copy;
}

void Expansion::declare() {
  Copy& top = copies_.front();
  if (const auto parameters = top.find("parameters")) read_parameters(*parameters, top.scope);
  declare_members(top, {});
  declare_instancers(top, {}, 1);
  first_link_ = copies_.size();
  for (Chain& chain : chains_) declare_links(chain);
  for (Chain& chain : chains_) declare_hinges(chain);
  enter(top);
}

void Expansion::read_materials() {
  for (std::size_t i = 0; i < first_link_; ++i) {
    enter(copies_[i]);
    if (const auto tables = copies_[i].find("material"))
      materials_.read(*tables, copies_[i].family);
  }
  enter(copies_.front());
}

void Expansion::limit_shapes(const Field& body) {
  const BodyTable& last = scene_.bodies.back();
  parts_ += last.shapes.size() + last.ignored_groups.size() + last.ignored_collision_groups.size();
  if (parts_ > limits::parts_of_a_scene) {
    body.refuse(fmt::format("makes more than {} shapes and ignored names in the scene",
                            limits::parts_of_a_scene));
  }
  if (current_->instancer && scene_.geometry.vertices.size() + scene_.geometry.profiles.size() >
                                 limits::corners_of_copies) {
    body.refuse(
        fmt::format("makes more than {} corners of hulls and meshes; copies share only "
                    "those whose parameters are the same",
                    limits::corners_of_copies));
  }
}

void Expansion::read_bodies_of(const Copy& copy) {
  enter(copy);
  for (const Copy::Member& body : copy.bodies) {
    scene_.bodies.push_back(read_body(body.table, body.name, scene_));
    limit_shapes(body.table);
  }
}

void Expansion::read_bodies() {
  scene_.bodies.reserve(all_.bodies.size());
  for (std::size_t i = 0; i < first_link_; ++i) read_bodies_of(copies_[i]);
  for (Chain& chain : chains_) lay(chain);

  // A link's parameters, and so its materials, are known only after its chain is laid. Pairs are
  // read from the last copy to the first, so that those of outer files win.
  materials_.combine();
  for (std::size_t i = copies_.size(); i-- > 0;) {
    enter(copies_[i]);
    if (const auto pairs = copies_[i].find("pair")) materials_.read_pairs(*pairs);
  }
}

void Expansion::read_joints() {
  scene_.joints.reserve(all_.joints.size());
  for (const Copy& copy : copies_) {
    enter(copy);
    for (const Copy::Member& joint : copy.joints) {
      scene_.joints.push_back(read_joint(joint.table, joint.name, scene_));
    }
  }
  for (Chain& chain : chains_) std::ranges::move(chain.hinges, std::back_inserter(scene_.joints));
  enter(copies_.front());
}

}  // namespace scree
