#include "src/setup/lattice.hpp"

namespace scree {
namespace {

/// The cubic grid under a lattice. Counts are doubles, since fine grains in a vast region have more
/// slots than an integer holds.
struct Grid {
  bool is_face_centred = false;
  double spacing = 0;
  Vec3d nodes;

  [[nodiscard]] double slot_count() const {
    return std::ceil(nodes.x * nodes.y * nodes.z / (is_face_centred ? 2 : 1));
  }
};

Grid fit_grid(const Volume& volume, double pitch, bool is_face_centred) {
  Grid grid{is_face_centred, is_face_centred ? pitch * root(0.5) : pitch, {}};
  for (int axis = 0; axis < 3; ++axis) {
    const double span = max(volume.size()[axis] - pitch + volume.rounding(), 0.0);
    // An odd count puts a column on a cylinder's axis, which is all that a narrow one holds.
    const double step = volume.is_round() && axis < 2 ? 2 : 1;
    grid.nodes[axis] = 1 + step * std::floor(span / (step * grid.spacing));
  }
  return grid;
}

Grid fullest_grid(const Volume& volume, double pitch) {
  const Grid face_centred = fit_grid(volume, pitch, true);
  const Grid simple = fit_grid(volume, pitch, false);
  return face_centred.slot_count() > simple.slot_count() ? face_centred : simple;
}

}  // namespace

Lattice::Lattice(const Volume& volume, double pitch) : volume_(volume), pitch_(pitch) {
  const Grid grid = fullest_grid(volume, pitch);
  is_face_centred_ = grid.is_face_centred;
  spacing_ = grid.spacing;
  slot_count_ = grid.slot_count();
  for (int axis = 0; axis < 3; ++axis) {
    nodes_[axis] = static_cast<std::uint64_t>(grid.nodes[axis]);
    middle_[axis] = (grid.nodes[axis] - 1) / 2;
  }
  row_length_ = (nodes_[0] + stride() - 1) / stride();
}

Lattice Lattice::loosest(const Volume& volume, double slots, double least_pitch) {
  double tight = least_pitch;
  double loose = max(least_pitch, length(volume.size()));
  while (loose > tight * (1 + 1e-6)) {
    const double between = root(tight) * root(loose);
    (fullest_grid(volume, between).slot_count() >= slots ? tight : loose) = between;
  }
  return {volume, tight};
}

std::optional<Vec3d> Lattice::centre(std::uint64_t slot) const {
  const std::uint64_t row = slot / row_length_;
  Node node{slot % row_length_ * stride(), row % nodes_[1], row / nodes_[1]};
  node[0] += skip(node);
  if (node[0] >= nodes_[0]) return std::nullopt;
  return position(node);
}

Lattice::Node Lattice::nodes_below(const Vec3d& point) const {
  Node below{};
  for (int axis = 0; axis < 3; ++axis) {
    const double count = point[axis] / spacing_ + middle_[axis] + 1;
    below[axis] = static_cast<std::uint64_t>(clamp(count, 0.0, static_cast<double>(nodes_[axis])));
  }
  return below;
}

}  // namespace scree
