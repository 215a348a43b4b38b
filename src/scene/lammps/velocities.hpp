// Gives the atoms of a data file their rows of the Velocities section, which may be in any order.
#pragma once

#include "src/scene/csv/grain_reader.hpp"
#include "src/scene/lammps/outline.hpp"

namespace scree::lammps {

/// The search for each batch of atoms goes on from where the last one stopped, and wraps round at
/// the end of the section. So rows in the atoms' own order are read once in all, and shuffled rows
/// once for each batch.
class Velocities {
 public:
  Velocities(const std::filesystem::path& path, const std::string& place, const Section& section,
             const Units& units);

  /// Sets the linear and angular velocities of the atoms, which must have their ids. Throws
  /// InputError.
  void give_to(std::span<GrainRow> atoms);

  void refuse_doubtful_commas() const { reader_.refuse_doubtful_commas(); }

 private:
  void next_row();

  Lines lines_;
  csv::GrainReader reader_;
  Section section_;
  std::uint64_t rows_left_ = 0;  ///< before the end of the section
};

}  // namespace scree::lammps
