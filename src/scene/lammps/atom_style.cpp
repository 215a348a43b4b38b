#include "src/scene/lammps/atom_style.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/failure.hpp"

namespace scree::lammps {
namespace {

/// Whether the word names an atom style that is not supported. Any other comment after "Atoms" is
/// ignored.
bool is_other_style(std::string_view word) {
  const Words styles{"amoeba",     "angle",     "atomic", "body",         "bond",      "charge",
                     "dielectric", "dipole",    "dpd",    "edpd",         "electron",  "ellipsoid",
                     "full",       "hybrid",    "line",   "mdpd",         "molecular", "peri",
                     "smd",        "sph",       "spin",   "superquadric", "tdpd",      "template",
                     "tri",        "wavepacket"};
  return std::ranges::find(styles, word) != styles.end();
}

}  // namespace

Words titles_of_atoms(const Outline& outline, const TextFile& file) {
  std::string style = lower_case(first_word(outline.atoms->comment));
  // An accelerated style has the columns of the plain one.
  if (style.ends_with("/kk")) style.resize(style.rfind('/'));
  if (style == "bpm/sphere")
    return {"id", "molecule", "type", "diameter", "density", "x", "y", "z"};
  if (is_other_style(style)) {
    throw InputError(file.place(outline.atoms->line),
                     fmt::format("the atoms are of atom_style {}, not sphere; if they have radii, "
                                 "load a dump of them, as from \"write_dump all custom FILE id "
                                 "type x y z radius\"",
                                 style));
  }
  // The rows of atom_style full are as long as a sphere's, and would pass for them.
  if (outline.masses && style != "sphere") {
    throw InputError(file.place(outline.masses->line),
                     fmt::format("a file of atom_style sphere has no Masses; if its rows are id "
                                 "type diameter density x y z, write \"Atoms # sphere\" on line {}",
                                 outline.atoms->line));
  }
  return {"id", "type", "diameter", "density", "x", "y", "z"};
}

}  // namespace scree::lammps
