#include "src/scene/lammps/snapshot.hpp"

#include <fmt/format.h>

#include "kernels/failure.hpp"

namespace scree::lammps {
namespace {

constexpr std::string_view item_mark = "ITEM:";

/// Reads a dump one snapshot at a time.
class Snapshots {
 public:
  explicit Snapshots(Lines& lines) : lines_(lines) { read_to_next_item(nullptr); }

  /// Empty at the end of the file.
  std::optional<Snapshot> next() {
    if (!item_) return std::nullopt;
    Snapshot snapshot{.first_line = item_->body.line};
    do {
      if (item_->title.starts_with("box bounds")) snapshot.box = item_;
      if (first_word(item_->title) == "atoms") snapshot.atoms = item_;
      read_to_next_item(&snapshot);
    } while (item_ && !snapshot.atoms && !(snapshot.timestep && item_->title == "timestep"));
    snapshot.units = units_;
    return snapshot;
  }

 private:
  void read_to_next_item(Snapshot* snapshot) {
    while (lines_.next()) {
      // A run that appends to the dump of one that was killed begins in the middle of a line.
      if (lines_.text().find(item_mark) != std::string_view::npos) {
        const std::string phrase = lines_.phrase();
        const std::size_t title = phrase.rfind(lower_case(item_mark)) + item_mark.size();
        item_ = Item{std::string(trimmed(phrase.substr(title))), lines_.file().mark()};
        return;
      }
      if (snapshot != nullptr) read_line_of_item(*snapshot);
    }
    item_.reset();
  }

  void read_line_of_item(Snapshot& snapshot) {
    if (snapshot.atoms) {
      ++snapshot.rows;
    } else if (item_->title == "timestep") {
      snapshot.timestep = lines_.whole(first_word(lines_.text()), "the timestep");
    } else if (item_->title == "number of atoms") {
      snapshot.count = lines_.whole(lines_.text(), "the number of atoms");
    } else if (item_->title == "units") {
      units_ = {lines_.phrase(), lines_.file().place(lines_.line())};
    } else if (item_->title == "number of entries") {
      lines_.refuse("this is a \"dump local\", which lists no atoms; use \"dump custom\"");
    }
  }

  Lines& lines_;
  std::optional<Item> item_;
  StatedUnits units_;
};

bool is_whole(const Snapshot& snapshot) {
  return snapshot.atoms && snapshot.count == snapshot.rows;
}

std::string fault_of(const Snapshot& snapshot) {
  if (!snapshot.atoms) return "is cut short before its ITEM: ATOMS";
  if (!snapshot.count) return "has no ITEM: NUMBER OF ATOMS";
  if (snapshot.rows < *snapshot.count) {
    return fmt::format("is cut short after {} of its {} atoms", snapshot.rows, *snapshot.count);
  }
  return fmt::format("has {} rows, but its NUMBER OF ATOMS is {}", snapshot.rows, *snapshot.count);
}

/// Lists the timesteps of complete snapshots for an error message: the first three and the last.
class TimestepHint {
 public:
  void add(std::uint64_t timestep) {
    if (++count_ <= listed) first_ += fmt::format("{}{}", count_ > 1 ? ", " : "", timestep);
    last_ = timestep;
  }

  [[nodiscard]] std::string text() const {
    if (count_ == 0) return "";
    const std::string rest =
        count_ <= listed ? "" : fmt::format("{}, {}", count_ > listed + 1 ? ", ..." : "", last_);
    return fmt::format("; \"timestep\" in the grains table can choose {}{}", first_, rest);
  }

 private:
  static constexpr std::uint64_t listed = 3;
  std::uint64_t count_ = 0;
  std::string first_;
  std::uint64_t last_ = 0;
};

}  // namespace

Snapshot find_snapshot(Lines& lines, std::optional<std::uint64_t> timestep) {
  Snapshots snapshots(lines);
  std::optional<Snapshot> chosen;
  TimestepHint hint;
  while (const std::optional<Snapshot> snapshot = snapshots.next()) {
    if (!timestep || snapshot->timestep == timestep) chosen = snapshot;
    if (!is_whole(*snapshot) || !snapshot->timestep) continue;
    if (snapshot->timestep == timestep) break;
    hint.add(*snapshot->timestep);
  }
  if (!chosen) {
    const std::string which = timestep ? fmt::format(" of timestep {}", *timestep) : "";
    throw InputError(lines.file().place(1),
                     fmt::format("there is no snapshot{}{}", which, hint.text()));
  }
  if (is_whole(*chosen)) return *chosen;
  throw InputError(lines.file().place(chosen->first_line),
                   fmt::format("the {} snapshot, which begins here, {}{}",
                               timestep ? "chosen" : "last", fault_of(*chosen), hint.text()));
}

}  // namespace scree::lammps
