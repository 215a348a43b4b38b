// Some of a rank's spheres, with a copy of each of their contacts: what one thread sweeps.
#pragma once

#include <vector>

#include "kernels/device/loops.hpp"
#include "kernels/solve/cpu_packs.hpp"
#include "kernels/solve/problem.hpp"

namespace scree {

class CpuPart {
 public:
  struct Territory {
    Zone zone;
    Share spheres;          ///< of which it takes those in `zone`
    bool has_shared_pairs;  ///< whether it also takes the contacts between named bodies
    Index waste_row;        ///< takes the impulses on ends that are not its own
  };

  CpuPart() = default;
  CpuPart(Device& device, const Problem& problem, const Contacts& contacts,
          const Territory& territory);

  void load_impulses(Span<const Vec3f> impulses);
  void store_impulses(Span<Vec3f> impulses, Span<Vec3f> touch_impulses) const;
  /// Returns the bits of the largest squared residual.
  std::uint32_t sweep(const Sweep& sweep, Span<const Row> before, Span<Row> after,
                      Span<Vec3f> touch_impulses);
  bool begin_push(const Push& push, Span<const Row> rows);

 private:
  [[nodiscard]] bool owns(Index row) const {
    return territory_.spheres.first <= row && row < territory_.spheres.last &&
           zones_[row] == territory_.zone;
  }
  void list_contacts(const Contacts& contacts);
  void fill_pack(const Problem& problem, Index number);
  void report_touches(Index slot, Span<Vec3f> touch_impulses) const;

  Territory territory_{};
  Span<const Zone> zones_;
  Span<const float> inverse_masses_;
  std::vector<SphereRun> spheres_;
  std::vector<Index> contacts_;     ///< the one in each slot of the packs
  std::vector<Index> touch_slots_;  ///< those with an end on a named body
  std::vector<Index> free_slots_;   ///< on a free one
  Array<Pack> packs_;
  Array<float> overlaps_;
  std::vector<Index> redirect_of_pack_;
  std::vector<PackEnds> redirects_;
  std::vector<Index> furthest_spheres_;
};

}  // namespace scree
