// The names of the files that a run writes, relative to its folder.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace scree::file_names {

inline constexpr const char* scene = "scene.toml";
inline constexpr const char* summary = "summary.json";
inline constexpr const char* final_state = "final.csv";
inline constexpr const char* steps = "steps.csv";
inline constexpr const char* cell = "cell.csv";
inline constexpr const char* cell_opening = "t,lx,ly,lz,solid_fraction,";
inline constexpr const char* lock = ".lock";
inline constexpr const char* report = "report.html";
/// The first bytes of a report, which distinguish it from a page that the user wrote.
inline constexpr const char* report_opening = "<!doctype html>\n<!-- A report by Scree. -->";
inline constexpr const char* checkpoint = "checkpoint/state.bin";
inline constexpr const char* catalogue = "frames/groups.json";
inline constexpr const char* grain_shapes = "shapes";  ///< the folder of NAME.vtp

// Exported problems are numbered by their step.
inline constexpr const char* problems = "problems";
inline constexpr const char* problem_suffix = ".hdf5";

// The folders of the series NAME.csv.
inline constexpr const char* body_series = "body";
inline constexpr const char* joint_series = "joint";
inline constexpr const char* sink_series = "sink";
inline constexpr const char* meter_series = "meter";
inline constexpr const char* bond_series = "bond";
inline constexpr const char* probe_series = "probe";

// A sequence of snapshots is a folder of numbered files, and a collection (.pvd) of the same name
// beside it.
inline constexpr const char* frames_sequence = "frames";
inline constexpr const char* contacts_sequence = "contacts";
// The parent folders of the sequences field/NAME and wall/NAME.
inline constexpr const char* field_sequences = "field";
inline constexpr const char* wall_sequences = "wall";
inline constexpr std::array named_sequences{field_sequences, wall_sequences};
inline constexpr const char* collection_suffix = ".pvd";

// The frames of the named bodies have the same numbers and folder as those of the grains.
inline constexpr const char* body_frames = "bodies.pvd";
inline constexpr const char* body_frame_prefix = "bodies-";

inline constexpr std::size_t frame_digits = 6;
inline constexpr std::array frame_suffixes{".vtp", ".vti", ".dump", problem_suffix};

inline std::string frame(const std::string& sequence, std::uint64_t number, const char* suffix,
                         const char* prefix = "") {
  std::string digits = std::to_string(number);
  if (digits.size() < frame_digits)
    digits = std::string(frame_digits - digits.size(), '0') + digits;
  return sequence + '/' + prefix + digits + suffix;
}

}  // namespace scree::file_names
