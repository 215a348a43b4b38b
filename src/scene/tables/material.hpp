// [material.NAME] and [pair.A.B]: bulk properties, and the contact law between two materials.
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

/// Reads the materials and pairs into the scene. Call its functions in the order of their
/// declaration.
class MaterialReader {
 public:
  explicit MaterialReader(Scene& scene) : scene_(scene) {}

  /// The copies of one include share a material, whose name begins with `family`, unless their
  /// parameters give it other values.
  void read(const Field& materials, const std::string& family);
  /// Gives each pair of materials its default law, which a [pair.A.B] table may then replace.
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

/// Whether `key` is a number of the surface law, which both materials and pairs may set.
bool is_key_of_surface_law(std::string_view key);
/// Whether `key` is such a key, and its value is the same in `a` and `b` for every pair of
/// materials.
bool agree_on(std::string_view key, const std::vector<SurfaceLaw>& a,
              const std::vector<SurfaceLaw>& b);

}  // namespace scree
