// Chooses how each group is painted, where the look does not say.
#include <algorithm>
#include <set>

#include "src/render/plan/plan.hpp"
#include "src/render/trace/body_scene.hpp"

namespace scree::render {
namespace {

/// For each group, the fraction of the sampled grains that it hides from the direction `view`.
std::vector<double> shares_hidden(const Overview& overview, const Vec3d& view,
                                  const GroupCatalogue& catalogue) {
  PrototypeCache prototypes(catalogue, 0);
  const RaySpace space{overview.middle(), longest_side(overview.bounds)};
  std::vector<double> hidden(catalogue.groups.size());
  double looked_at = 0;
  for (const FrameSample& sample : overview.samples) {
    if (sample.grains.empty() || sample.bodies.empty()) continue;
    BodyScene bodies(prototypes, space);
    for (const PosedBody& body : sample.bodies) bodies.add(body, {});
    bodies.finish();
    for (const PosedBody& grain : sample.grains) {
      Ray ray{space.point(grain.pose.position), to_float(view)};
      std::set<Index> in_the_way;
      while (const auto seen = bodies.first_hit(ray)) {
        in_the_way.insert(seen->paint.group);
        ray.from = seen->distance + clearance(seen->distance);
      }
      for (const Index group : in_the_way) ++hidden[group];
      ++looked_at;
    }
  }
  for (double& share : hidden) share /= max(looked_at, 1.0);
  return hidden;
}

/// Whether a body holds or hides the grains, and is therefore transparent by default.
bool is_container(const GroupInfo& info, const Form& form, double share_hidden) {
  const auto has = [&](ShapeType type) {
    return std::ranges::any_of(form, [&](const FormPart& each) { return each.shape.type == type; });
  };
  const bool is_vessel = has(ShapeType::tank) || has(ShapeType::revolved);
  // A fixed mesh gets a low threshold: one chute of a plant holds few of the grains, but those are
  // the ones of interest.
  const bool is_chute = has(ShapeType::mesh) && info.kind == GroupInfo::Kind::fixed;
  const bool hides_much = share_hidden > (is_chute ? 0.02 : 0.15);
  return info.kind == GroupInfo::Kind::free ? is_vessel && hides_much : is_vessel || hides_much;
}

/// "truck_3_wheel" and "left_wheel_12" both give "wheel".
std::string family_of(const std::string& name) {
  const std::string stem = name.substr(0, name.find_last_not_of("0123456789_- ") + 1);
  return stem.empty() ? name : stem.substr(stem.rfind('_') + 1);
}

/// Gives each name its own colour.
class Palette {
 public:
  Rgb colour_of(const std::string& name, const GroupInfo& info) {
    const auto known = std::ranges::find(given_, name, &Swatch::name);
    if (known != given_.end()) return known->colour;
    std::optional<Rgb> colour = natural_colour(info.material);
    const auto is_taken = [&](const Swatch& each) { return each.colour == colour; };
    if (!colour || std::ranges::any_of(given_, is_taken)) colour = distinct_colour(next_++);
    given_.push_back({name, *colour});
    return *colour;
  }

 private:
  std::vector<Swatch> given_;
  std::size_t next_ = 0;
};

Finish finish_for(const FinishLook& wish, bool is_grains, bool is_container) {
  const auto share = [](const std::optional<double>& value, double fallback) {
    return static_cast<float>(value.value_or(fallback));
  };
  return {from_hex(is_container && wish.opacity != 1 ? 0x8fa9c0 : 0xb8bcc2),
          share(wish.opacity, is_container ? 0.05 : 1),
          share(wish.roughness, is_grains ? 0.4 : 0.5),
          share(wish.metallic, 0),
          share(wish.variation, is_grains ? 0.2 : 0),
          wish.has_edges.value_or(true),
          wish.is_visible.value_or(true),
          wish.is_cut.value_or(is_grains || (is_container && wish.opacity == 1)),
          is_container};
}

void add_swatch(std::vector<Swatch>& swatches, const Swatch& swatch) {
  const auto is_same = [&](const Swatch& each) {
    return each.name == swatch.name && each.colour == swatch.colour;
  };
  if (std::ranges::none_of(swatches, is_same)) swatches.push_back(swatch);
}

}  // namespace

void choose_finishes(const Overview& overview, const Vec3d& view, Plan& plan) {
  const GroupCatalogue& catalogue = plan.look.catalogue;
  const std::size_t own_groups = catalogue.groups.size() - plan.look.scenery.size();
  const std::vector<double> hidden = shares_hidden(overview, view, catalogue);
  Palette palette;
  for (Index group = 0; group < catalogue.groups.size(); ++group) {
    const GroupInfo& info = catalogue.groups[group];
    FinishLook wish = plan.look.finishes[group];
    if (const WallRecording* walls = plan.walls()) {
      // Everything else is grey, so that only the wall maps have colour.
      wish.colour = wish.colour.value_or(from_hex(0xd0d3d8));
      if (walls->has(group)) wish.opacity = wish.opacity.value_or(1);
    }
    const bool is_grains = info.kind == GroupInfo::Kind::grains;
    const bool is_own = group < own_groups;
    Finish& finish = plan.finishes.emplace_back(finish_for(
        wish, is_grains,
        is_own && !is_grains && is_container(info, catalogue.forms[info.form], hidden[group])));
    finish.colour = wish.colour.value_or(finish.colour);

    const bool is_listed =
        is_grains || (info.kind != GroupInfo::Kind::fixed && !catalogue.forms[info.form].empty());
    if (!is_listed || finish.is_container) continue;
    const std::string name = is_grains || own_groups <= 8 ? info.name : family_of(info.name);
    finish.colour = wish.colour.value_or(palette.colour_of(name, info));
    if (finish.is_visible) add_swatch(plan.swatches, {name, finish.colour});
  }
  if (plan.swatches.size() == 1) plan.swatches.clear();
}

}  // namespace scree::render
