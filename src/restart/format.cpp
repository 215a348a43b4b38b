#include "src/restart/format.hpp"

#include <bit>
#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <functional>
#include <sstream>

#include "kernels/detect/simple_contacts.hpp"
#include "kernels/failure.hpp"
#include "kernels/narrow/features.hpp"

namespace scree {
namespace {

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

// The fields of each type, in the order in which they are stored. Boost is handed only numbers, so
// the bytes depend neither on its version nor on how a compiler lays a struct out.

template <class Io, class T>
void fields(Io& io, Vec3<T>& v) {
  io(v.x, v.y, v.z);
}
template <class Io, class T>
void fields(Io& io, std::array<T, 2>& v) {
  io(v[0], v[1]);
}
void fields(auto& io, Quaternion& v) { io(v.w, v.v); }
void fields(auto& io, Pose& v) { io(v.position, v.orientation); }
void fields(auto& io, Screw& v) { io(v.linear, v.angular); }
void fields(auto& io, Box& v) { io(v.low, v.high); }
void fields(auto& io, Triangular3d& v) { io(v.diagonal, v.above); }
void fields(auto& io, CellShape& v) { io(v.centre, v.edges); }
void fields(auto& io, Grain& v) {
  for (const auto& transfer_field : io.grain_fields()) transfer_field(io, v);
}
void fields(auto& io, CachedImpulse& v) { io(v.other, v.impulse, v.feature); }
void fields(auto& io, Migrants& v) { io(v.grains, v.cache_counts, v.cached_impulses); }

void fields(auto& io, BodyStart& v) {
  io(v.name, v.shape_count, v.pose, v.velocity, v.angular_velocity);
}
void fields(auto& io, JointIdentity& v) { io(v.name, v.type, v.bodies); }
void fields(auto& io, GroupCensus& v) { io(v.count, v.mass, v.min_radius, v.max_radius); }
void fields(auto& io, Census& v) { io(v.groups, v.bounds, v.max_speed, v.first_body_id); }
void fields(auto& io, NamedImpulse& v) { io(v.key_a, v.key_b, v.impulse); }
void fields(auto& io, InletState& v) { io(v.owed, v.poured, v.short_steps, v.recycled); }
void fields(auto& io, JointState& v) {
  io(v.has_frames, v.was_active, v.frames, v.coordinates, v.first_distance, v.force, v.holds);
}
void fields(auto& io, SolverState& v) {
  io(v.named_impulses, v.inlets, v.next_id, v.joints);
  if (io.version() >= 4) io(v.bonds.tables, v.bonds.margin);
}
void fields(auto& io, BodyReport& v) {
  io(v.id, v.pose, v.velocity, v.angular_velocity, v.force, v.torque);
}
void fields(auto& io, JointReport& v) {
  io(v.force, v.torque, v.error, v.position, v.speed, v.effort);
}
void fields(auto& io, Amount& v) { io(v.count, v.mass); }
void fields(auto& io, SinkReport& v) {
  io(v.count, v.mass);
  if (io.version() >= 4) io(v.by_table);
}
void fields(auto& io, Means& v) {
  io(v.grains, v.solid_fraction, v.coordination_number, v.velocity, v.normal_stress,
     v.shear_stress);
  if (io.version() >= 4) io(v.by_table);
}
void fields(auto& io, BondReport& v) { io(v.intact, v.broken); }
void fields(auto& io, CellReport& v) {
  io(v.shape, v.rate, v.stress, v.solid_fraction, v.coordination_number);
}
void fields(auto& io, StepReport& v) {
  io(v.step, v.time, v.bodies, v.contacts, v.iterations, v.residual, v.max_overlap,
     v.kinetic_energy, v.inserted, v.removed, v.waiting, v.named, v.sinks, v.probes, v.joints);
  if (io.version() >= 4) io(v.time_before, v.length, v.meters, v.bonds, v.cell);
}
void fields(auto& io, Tally& v) {
  io(v.unconverged_steps, v.contact_iterations, v.envelope_retries, v.divergence_retries,
     v.max_joint_error);
  if (io.version() >= 4)
    io(v.list_rebuilds, v.list_appends, v.solves, v.worst_overlap, v.doubtful_bond_steps);
}
void fields(auto& io, NamedState& v) {
  io(v.pose, v.angle, v.velocity, v.load, v.added_inertia.x, v.added_inertia.y, v.added_inertia.z,
     v.extra_envelope);
  if (io.version() >= 4) io(v.external);
}
void fields(auto& io, ListState& v) {
  io(v.drift.velocity, v.drift.offset, v.level_shift, v.first_axis, v.frame_limits, v.first_listed,
     v.listed, v.age, v.appended_row_steps, v.cell, v.strain_allowed);
}
void fields(auto& io, ClockState& v) { io(v.periods, v.ticks, v.step, v.last_step, v.last_kick); }
void fields(auto& io, ControlState& v) {
  io(v.wait, v.caution, v.is_jammed, v.has_solved, v.overlap, v.wave_share);
}
void fields(auto& io, JamState& v) {
  io(v.cleared_load, v.load, v.until, v.first_load, v.first_overlap);
}
void fields(auto& io, SleepCell& v) {
  io(v.status, v.calm_since, v.load, v.imbalance, v.overlap, v.contact_ends, v.support, v.grains);
}
void fields(auto& io, SupportLoad& v) { io(v.cell, v.body, v.load); }
void fields(auto& io, SleepState& v) {
  io(v.grid.low, v.grid.width, v.grid.counts, v.grid.wraps, v.cells, v.supports, v.switches,
     v.contacts);
}
void fields(auto& io, WallMapState& v) { io(v.body, v.seconds, v.words); }
void fields(auto& io, ResumeState& v) {
  io(v.report, v.tally, v.named);
  if (io.version() >= 4) io(v.list, v.clock, v.control, v.jam, v.probes, v.sleep, v.wall_maps);
}
void fields(auto& io, LengthMark& v) { io(v.name, v.count); }
void fields(auto& io, JointSums& v) { io(v.force, v.torque, v.effort, v.max_error); }
void fields(auto& io, RowSums& v) {
  if (io.version() >= 4) return io(v.weight, v.loads, v.joints);
  std::uint64_t steps = 0;
  io(steps, v.loads, v.joints);
  v.weight = static_cast<double>(steps);
}
void fields(auto& io, Bookmark& v) { io(v.time, v.sums, v.series, v.sequences, v.grain_bounds); }
void fields(auto& io, Block& v) { io(v.offset, v.bytes, v.checksum, v.grains); }
void fields(auto& io, StoredField& v) { io(v.name, v.bytes); }
void fields(auto& io, CheckpointHead& v) {
  io(v.program, v.scene, v.is_finished, v.step, v.mass_unit, v.grain_tables, v.bodies, v.census,
     v.solver_state, v.resume_state, v.bookmark, v.blocks, v.joints);
  if (io.version() >= 4) io(v.given_scene, v.grain_fields);
}

/// Saves or loads values, depending on `Archive`. A list is stored as its length and then its
/// items. Loading appends to a list.
template <class Archive>
class Serialiser {
 public:
  using FieldSerialiser = std::function<void(Serialiser&, Grain&)>;

  Serialiser(std::streambuf& bytes, std::uint64_t version, const std::vector<StoredField>& stored)
      : archive_(bytes, boost::archive::no_header | boost::archive::no_codecvt), version_(version) {
    for (const StoredField& wanted : stored) {
      for_each_grain_field([&](const auto& field) {
        if (wanted.name != field.name) return;
        grain_fields_.emplace_back(
            [field](Serialiser& io, Grain& grain) { io(grain.*field.member); });
      });
    }
  }

  [[nodiscard]] std::uint64_t version() const { return version_; }
  /// A function for each grain field in the file, in the file's order.
  [[nodiscard]] const std::vector<FieldSerialiser>& grain_fields() const { return grain_fields_; }

  template <class... Values>
  void operator()(Values&... values) {
    (transfer(values), ...);
  }

 private:
  template <class T>
  void transfer(T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      archive_& value;
    } else if constexpr (std::is_enum_v<T>) {
      auto number = static_cast<std::uint64_t>(value);
      archive_& number;
      if constexpr (Archive::is_loading::value) value = static_cast<T>(number);
    } else if constexpr (requires { value.resize(0); }) {
      const std::size_t first = Archive::is_loading::value ? value.size() : 0;
      std::uint64_t count = value.size();
      archive_& count;
      value.resize(first + count);
      for (std::size_t i = first; i < value.size(); ++i) transfer(value[i]);
    } else {
      fields(*this, value);
    }
  }

  Archive archive_;
  std::uint64_t version_;
  std::vector<FieldSerialiser> grain_fields_;
};

template <class T>
std::string save(const T& value) {
  std::stringbuf bytes;
  // Saving and loading share the `fields` functions. The const_cast is safe, as saving only reads.
  Serialiser<boost::archive::binary_oarchive>{bytes, checkpoint_version,
                                              stored_grain_fields()}(const_cast<T&>(value));
  return std::move(bytes).str();
}

template <class T>
void load(T& value, std::string_view stored, std::uint64_t version,
          const std::vector<StoredField>& grain_fields = {}) {
  std::stringbuf bytes{std::string(stored)};
  Serialiser<boost::archive::binary_iarchive>{bytes, version, grain_fields}(value);
  if (bytes.in_avail() <= 0) return;
  throw InputError("the checkpoint",
                   "it does not follow the format that it names. Use the build that wrote it");
}

// Format 3 gave the contacts of plain spheres no feature of their own, and kept that of a wall in
// the wall's key.

void upgrade_from_3(CachedImpulse& cached) {
  if (cached.feature != 0) return;
  const bool is_named = is_feature_key(cached.other);
  cached.feature = impulse_feature(is_named ? static_cast<Index>(cached.other) : 0);
  if (is_named) cached.other = feature_key(shape_of_key(cached.other), 0);
}

void upgrade_from_3(NamedImpulse& each) {
  if (static_cast<Index>(each.key_a) != 0) return;
  each.key_a =
      feature_key(shape_of_key(each.key_a), impulse_feature(static_cast<Index>(each.key_b)));
  each.key_b = feature_key(shape_of_key(each.key_b), 0);
}

}  // namespace

std::vector<StoredField> stored_grain_fields() {
  std::vector<StoredField> stored;
  for_each_grain_field([&]<class Type>(const GrainField<Type>& field) {
    stored.push_back({field.name, sizeof(Type)});
  });
  return stored;
}

std::string encode(const CheckpointHead& head) { return save(head); }
std::string encode(const Migrants& migrants) { return save(migrants); }

CheckpointHead decode_head(std::string_view bytes, std::uint64_t version) {
  CheckpointHead head;
  load(head, bytes, version);
  head.bookmark.step = head.resume_state.report.step;
  if (version == 3) {
    head.grain_fields = {
        {"id", 8},           {"group", 4},     {"radius", 8},           {"position", 24},
        {"orientation", 32}, {"velocity", 24}, {"angular_velocity", 24}};
    for (NamedImpulse& each : head.solver_state.named_impulses) upgrade_from_3(each);
    ResumeState& state = head.resume_state;
    state.clock.periods = state.tally.solves = state.report.step;
    state.report.length = head.step;
  }
  return head;
}

void decode_onto(Migrants& migrants, std::string_view bytes, std::uint64_t version,
                 const std::vector<StoredField>& grain_fields) {
  const std::size_t first = migrants.cached_impulses.size();
  load(migrants, bytes, version, grain_fields);
  if (version != 3) return;
  for (CachedImpulse& cached : std::span(migrants.cached_impulses).subspan(first))
    upgrade_from_3(cached);
}

}  // namespace scree
