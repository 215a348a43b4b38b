// [material.NAME] and [pair.A.B]: densities, and what holds between two surfaces.
#pragma once

#include <map>
#include <tuple>

#include "src/scene/document/table.hpp"
#include "src/scene/scene.hpp"

namespace scree {

/// The `liquid` of a material or a pair.
struct Liquid {
  double volume = 0;  ///< 0 if it is dry
  double surface_tension = 0;
  double contact_angle = 0;

  bool operator==(const Liquid&) const = default;
};

/// Its calls come in the order in which they stand here.
class MaterialReader {
 public:
  explicit MaterialReader(Scene& scene) : scene_(scene) {}

  /// The copies of one include share a material, whose name begins with `family`, unless their
  /// parameters give it other values.
  void read(const Field& materials, const std::string& family);
  /// Gives every two materials the law that holds unless a pair has another.
  void combine();
  void read_pairs(const Field& pairs);

 private:
  Index add(const Field& field, const std::string& name, const Material& bulk,
            const SurfaceLaw& law, const Liquid& liquid);
  void read_pair(const Field& pair, Index a, Index b);

  Scene& scene_;
  std::vector<SurfaceLaw> own_laws_;
  std::vector<Liquid> liquids_;
  std::vector<const Value*> tables_;
  std::map<std::tuple<const Value*, Index, Index>, SurfaceLaw> pairs_;
};

/// Whether materials and pairs both have it.
bool is_key_of_surface_law(std::string_view key);
/// Whether it is such a key, and each pair of materials has the same value of it in two scenes.
bool agree_on(std::string_view key, const std::vector<SurfaceLaw>& a,
              const std::vector<SurfaceLaw>& b);

}  // namespace scree
