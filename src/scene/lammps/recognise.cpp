#include "src/scene/lammps/recognise.hpp"

#include "kernels/failure.hpp"
#include "src/scene/lammps/lines.hpp"
#include "src/scene/limits.hpp"

namespace scree::lammps {

std::optional<Format> recognise(const std::filesystem::path& path, const std::string& place) {
  Lines lines(path, place);
  int signs_of_data = 0;
  bool is_script = false;
  while (lines.next() && lines.line() <= limits::lines_before_header) {
    const std::string phrase = lines.phrase();
    const bool is_item = phrase == "item: timestep" || phrase.starts_with("item: number of ") ||
                         phrase.starts_with("item: atoms ");
    if (is_item && lines.text().starts_with("ITEM:")) return Format::dump;
    const std::size_t words = lines.words().size();
    if ((words <= 2 && (phrase == "atoms" || phrase.ends_with(" atoms"))) ||
        (words == 3 && phrase.ends_with(" atom types")) ||
        (words == 4 && phrase.ends_with(" xlo xhi"))) {
      ++signs_of_data;
    }
    // Two signs are needed, since one line such as "1000 atoms" may be the title of a CSV file.
    if (signs_of_data == 2) return Format::data;
    is_script = is_script || phrase.starts_with("atom_style ") || phrase.starts_with("pair_style ");
  }
  if (is_script) {
    throw InputError(path.string(),
                     "this is a LAMMPS input script; give the data file that it reads, or a dump "
                     "that it writes");
  }
  return std::nullopt;
}

}  // namespace scree::lammps
