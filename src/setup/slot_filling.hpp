// The grains of one batch, as a function of the slots that they fill.
#pragma once

#include "src/setup/batch.hpp"
#include "src/setup/lattice.hpp"
#include "src/setup/shuffle.hpp"
#include "src/setup/slot_set.hpp"

namespace scree {

struct Ball {
  Vec3d centre;
  double radius = 0;
};

/// The radius of the n-th grain that a table pours.
double poured_radius(const GrainBatch& table, std::uint64_t number);

/// A random orientation for the n-th grain that comes in through a table's inlet in one step.
Quaternion poured_orientation(std::uint64_t seed, Index group, std::uint64_t step,
                              std::uint64_t number);

/// The n-th of a table's random points, with coordinates from 0 to 1.
Vec3d draw_in_unit_cube(std::uint64_t seed, Index group, std::uint64_t number);

/// Where a table may pour grains of up to `radius` in one step: at most `tries` places that are
/// drawn from the lattice, lie within its volume, and keep clear of each other.
std::vector<Vec3d> draw_sites(const Lattice& lattice, double radius, std::uint64_t seed,
                              Index group, std::uint64_t step, std::uint64_t tries);

/// The slots that a batch fills. A grain's radius and position follow from its slot and the table's
/// seed. So with two bits a slot, any rank can compute the grains near any point without storing
/// them.
class SlotFilling {
 public:
  SlotFilling(GrainBatch batch, const Lattice& lattice);

  /// The order in which this batch takes the slots, if `count` are free.
  [[nodiscard]] Shuffle shuffle(std::uint64_t count) const;

  /// The grain that `slot` would hold. It lies anywhere in the slot and the region. If `confined`,
  /// it also keeps within the batch's largest radius of the slot's centre.
  [[nodiscard]] Ball grain(std::uint64_t slot, bool confined) const {
    return grain(slot, *lattice_.centre(slot), confined);
  }

  /// The random orientation of the grain in `slot`.
  [[nodiscard]] Quaternion orientation(std::uint64_t slot) const;

  void insert(std::uint64_t slot, bool confined);
  /// Collective. Tells every rank what the others have inserted.
  void unite(const Communicator& ranks);

  [[nodiscard]] const Box& bounds() const { return lattice_.volume().bounds(); }
  [[nodiscard]] const SlotSet& filled() const { return filled_; }
  [[nodiscard]] bool overlaps(const Ball& sphere) const;

 private:
  [[nodiscard]] Ball grain(std::uint64_t slot, const Vec3d& slot_centre, bool confined) const;

  GrainBatch batch_;
  Lattice lattice_;
  SlotSet filled_;
  SlotSet confined_;
};

}  // namespace scree
