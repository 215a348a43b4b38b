// A patch is a set of facets connected by edges that have exactly two facets, so the winding of one
// fixes that of all. A shell is a set of patches connected by the other edges.
#include "src/scene/shapes/mesh_winding.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "src/scene/shapes/mesh_bvh.hpp"
#include "src/scene/shapes/mesh_crossings.hpp"
#include "src/scene/shapes/polygon_area.hpp"

namespace scree {
namespace {

class MeshOrienter {
 public:
  explicit MeshOrienter(const StitchedMesh& mesh)
      : mesh_(mesh), signs_(mesh.facets.size()), shell_of_(mesh.facets.size(), no_index) {
    for (Index f = 0; f < mesh.facets.size(); ++f) {
      const Facet& facet = mesh.facets[f];
      for (Index k = 0; k < 3; ++k) uses_[edge_of(facet, k)].push_back({f, way_of(facet, k)});
      if (has_area(corners_of(f))) leaves_.push_back({{facet[0], facet[1], facet[2]}, f});
    }
    nodes_ = build_mesh_bvh(leaves_, mesh.vertices);
    for (Index f = 0; f < mesh.facets.size(); ++f) {
      if (shell_of_[f] == no_index) gather_shell(f);
    }
    for (const Members& shell : shells_) wind_shell(shell);
  }

  [[nodiscard]] OrientedMesh result() const {
    OrientedMesh wound;
    for (const auto& [edge, uses] : uses_) {
      int sum = 0;
      for (const Use& use : uses) sum += use.way * signs_[use.facet];
      if (sum != 0) wound.self_intersection = mesh_.vertices[edge[0]];
    }
    for (const Members& shell : shells_) {
      const std::set<Index> around = shells_around(shell);
      const bool is_cavity = around.size() % 2 == 1;
      if (around.size() == 1 && common_sign(shell) * common_sign(shells_[*around.begin()]) > 0)
        wound.doubtful_cavity = corners_of(shell[0])[0];
      for (const Index f : shell) {
        if (signs_[f] == 0) continue;
        auto& corners = wound.triangles.emplace_back(corners_of(f));
        if ((signs_[f] < 0) != is_cavity) std::swap(corners[1], corners[2]);
      }
    }
    return wound;
  }

 private:
  using Members = std::vector<Index>;

  struct Use {
    Index facet;
    int way;  ///< see `way_of`
  };

  [[nodiscard]] std::array<Vec3d, 3> corners_of(Index f) const {
    const Facet& facet = mesh_.facets[f];
    return {mesh_.vertices[facet[0]], mesh_.vertices[facet[1]], mesh_.vertices[facet[2]]};
  }

  [[nodiscard]] std::vector<Crossing> crossings(const Vec3d& start, const Vec3d& direction) const {
    return crossings_of({host_span(mesh_.vertices), host_span(leaves_), host_span(nodes_)}, start,
                        direction);
  }

  /// 1 or -1 if the file winds all of a shell outwards or inwards; otherwise 0.
  [[nodiscard]] int common_sign(const Members& shell) const {
    const auto is_alike = [&](Index f) { return signs_[f] == signs_[shell[0]]; };
    return std::ranges::all_of(shell, is_alike) ? signs_[shell[0]] : 0;
  }

  void gather_shell(Index seed) {
    shell_of_[seed] = static_cast<Index>(shells_.size());
    Members& shell = shells_.emplace_back(Members{seed});
    for (std::size_t done = 0; done < shell.size(); ++done) {
      for (Index k = 0; k < 3; ++k) {
        for (const Use& use : uses_[edge_of(mesh_.facets[shell[done]], k)]) {
          if (std::exchange(shell_of_[use.facet], shell_of_[seed]) == no_index)
            shell.push_back(use.facet);
        }
      }
    }
  }

  /// Collects the patch of `seed`, and gives its facets signs that agree with the seed's.
  Members gather_patch(Index seed) {
    signs_[seed] = 1;
    Members patch{seed};
    for (std::size_t done = 0; done < patch.size(); ++done) {
      const Index f = patch[done];
      for (Index k = 0; k < 3; ++k) {
        const std::vector<Use>& uses = uses_[edge_of(mesh_.facets[f], k)];
        const Index other = uses[uses[0].facet == f ? 1 : 0].facet;
        if (uses.size() != 2 || signs_[other] != 0) continue;
        signs_[other] = -signs_[f] * uses[0].way * uses[1].way;
        patch.push_back(other);
      }
    }
    return patch;
  }

  void wind_shell(const Members& shell) {
    std::vector<Members> patches;
    for (const Index f : shell) {
      if (signs_[f] == 0) patches.push_back(gather_patch(f));
    }
    // Overlapping solids with common edges form one shell. Only the file's winding shows that their
    // intersection is solid, so use it if it is consistent.
    if (const int sign = mesh_.is_wound ? sign_of_windings(patches) : 0; sign != 0) {
      for (const Index f : shell) signs_[f] = sign;
      return;
    }
    for (const Members& patch : patches) {
      // A patch with solid on both sides, or on neither, is dropped.
      const auto is_within = [&](double side) {
        return shells_at(beside(patch, side)).contains(shell_of_[patch[0]]) ? 1 : 0;
      };
      const int sign = patches.size() == 1 ? sign_of_volume(patch) : is_within(-1) - is_within(1);
      for (const Index f : patch) signs_[f] *= sign;
    }
  }

  /// The sign of the file's winding numbers beside the patches of one shell; 0 if both signs occur.
  [[nodiscard]] int sign_of_windings(const std::vector<Members>& patches) const {
    if (patches.size() == 1) return sign_of_volume(patches[0]);
    int least = 0;
    int most = 0;
    for (const Members& patch : patches) {
      for (const double side : {-1.0, 1.0}) {
        int winding = 0;
        for (const Crossing& crossing : crossings(beside(patch, side), askew)) {
          if (crossing.where < 0 && shell_of_[crossing.triangle->flat] == shell_of_[patch[0]])
            winding += crossing.is_entry ? 1 : -1;
        }
        least = min(least, winding);
        most = max(most, winding);
      }
    }
    return (most > 0 ? 1 : 0) - (least < 0 ? 1 : 0);
  }

  [[nodiscard]] int sign_of_volume(const Members& patch) const {
    const Vec3d origin = corners_of(patch[0])[0];
    double volume = 0;
    for (const Index f : patch) {
      const std::array<Vec3d, 3> corners = corners_of(f);
      volume += signs_[f] * dot(area_vector(corners), corners[0] - origin);
    }
    return volume < 0 ? -1 : 1;
  }

  /// A point just in front of (`side` = 1) or behind (-1) the largest of the facets.
  [[nodiscard]] Vec3d beside(const Members& facets, double side) const {
    const Index f = *std::ranges::max_element(
        facets, {}, [&](Index each) { return length(area_vector(corners_of(each))); });
    const std::array<Vec3d, 3> corners = corners_of(f);
    const Vec3d normal = proximity_at(area_vector(corners), {}, 0).normal;
    return (corners[0] + corners[1] + corners[2]) / 3.0 +
           normal * (side * signs_[f] * 0.1 * mesh_.tolerance);
  }

  /// The shells that contain a point: those that a ray from it crosses an odd number of times.
  [[nodiscard]] std::set<Index> shells_at(const Vec3d& point) const {
    std::set<Index> shells;
    for (const Crossing& crossing : crossings(point, askew)) {
      const Index shell = shell_of_[crossing.triangle->flat];
      if (crossing.where > 0 && shells.erase(shell) == 0) shells.insert(shell);
    }
    return shells;
  }

  /// The shells that enclose `shell`: they contain one of its points, and none of its edges crosses
  /// them.
  [[nodiscard]] std::set<Index> shells_around(const Members& shell) const {
    std::set<Index> around = shells_at(beside(shell, -1));
    around.erase(shell_of_[shell[0]]);
    for (std::size_t i = 0; i < shell.size() && !around.empty(); ++i) {
      const std::array<Vec3d, 3> corners = corners_of(shell[i]);
      for (Index k = 0; k < 3; ++k) {
        const Vec3d along = corners[next_corner(k)] - corners[k];
        for (const Crossing& crossing : crossings(corners[k], along)) {
          if (std::fabs(crossing.where - 0.5) <= 0.5 + 0.1 * mesh_.tolerance / length(along))
            around.erase(shell_of_[crossing.triangle->flat]);
        }
      }
    }
    return around;
  }

  const StitchedMesh& mesh_;
  std::map<Edge, std::vector<Use>> uses_;
  std::vector<Triangle> leaves_;  ///< `flat` holds the number of the facet
  std::vector<MeshBvhNode> nodes_;
  /// For each facet: 1 if it faces out of its shell, -1 if in, 0 if dropped.
  std::vector<int> signs_;
  std::vector<Index> shell_of_;
  std::vector<Members> shells_;
};

}  // namespace

OrientedMesh wind_outwards(const StitchedMesh& mesh) { return MeshOrienter(mesh).result(); }

}  // namespace scree
