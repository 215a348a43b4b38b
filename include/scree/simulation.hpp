// A scene in motion, stepped by your own program.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <scree/scene.hpp>
#include <scree/state.hpp>
#include <string>
#include <vector>

namespace scree::api {

struct Settings {
  std::filesystem::path out;  ///< for the files of `scree run`; if empty, nothing is written
  bool overwrite = false;
  bool resume = false;
  std::string device = "auto";  ///< or "cpu" or "gpu"
  int threads = 0;              ///< for each rank; 0 for its share of the cores
  /// What MPI_Comm_c2f gives. By default all ranks of the job; MPI is started if it has to be.
  std::optional<int> communicator;
  /// Called on the first rank. By default, warnings go to the standard error.
  std::function<void(const std::string&)> warn;
  std::string transport = "auto";  ///< between GPUs; or "staged", "cuda-aware" or "nccl"
};

/// What a motor is to do. Give one of the first three, or none to change only `max_effort`.
struct MotorSetting {
  std::optional<double> position;  ///< to be reached by the end of the next step
  std::optional<double> speed;
  std::optional<double> effort;
  std::optional<double> max_effort;  ///< infinity lifts the bound
  bool second = false;               ///< whether it is the motor of the joint's `second` coordinate
};

/// Offsets from a body's starting pose, to be reached by the end of the next step.
struct MotionSetting {
  std::optional<double> x;
  std::optional<double> y;
  std::optional<double> z;
  std::optional<double> angle;
};

enum class Share : std::uint8_t {
  all,  ///< of all ranks, on every rank
  own   ///< of this rank, with no messages
};

/// On several ranks, each must make the same calls in the same order, except for those that read
/// `last_step`, bodies, joints, sinks, meters, bonds, the cell, names or its `Share::own`. It is
/// for one thread at a time.
class SCREE_API Simulation {
 public:
  explicit Simulation(const Scene& scene, const Settings& settings = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  /// On one rank, this closes it. Several ranks must call `close` themselves.
  ~Simulation();

  /// Takes `count` steps, or as many as are left. Throws RunError if none is.
  void step(std::uint64_t count = 1);
  /// Takes all steps that are left.
  void run();
  /// Whether `time.end` or `time.until` has been reached. The results are then complete.
  [[nodiscard]] bool is_finished() const;
  /// Ends it. If it is not finished, its results are left "stopped", with a checkpoint.
  void close();

  [[nodiscard]] double time() const { return last_step().time; }
  [[nodiscard]] double time_step() const;
  [[nodiscard]] StepState last_step() const;
  /// As in summary.json.
  [[nodiscard]] std::string state_hash() const;
  [[nodiscard]] int rank() const;
  [[nodiscard]] int ranks() const;

  /// The names of the grains tables, and then of the named bodies.
  [[nodiscard]] std::vector<std::string> groups() const;
  [[nodiscard]] std::vector<std::string> joints() const;
  /// In order of id.
  [[nodiscard]] std::vector<GrainState> grains(Share share = Share::all) const;
  /// The same grains, with an array for every field that final.csv has.
  [[nodiscard]] std::vector<GrainArray> grain_arrays(Share share = Share::all) const;
  /// In order of `a` and `b`.
  [[nodiscard]] std::vector<ContactState> contacts(Share share = Share::all) const;
  [[nodiscard]] BodyState body(const std::string& name) const;
  [[nodiscard]] JointState joint(const std::string& name) const;
  [[nodiscard]] SinkState sink(const std::string& name) const;
  [[nodiscard]] Amount meter(const std::string& name) const;
  [[nodiscard]] BondState bond(const std::string& name) const;
  [[nodiscard]] CellState cell() const;
  [[nodiscard]] ProbeState probe(const std::string& name) const;
  /// What "sink.NAME" has taken, or "probe.NAME" holds, of each grains table.
  [[nodiscard]] std::vector<Amount> by_table(const std::string& key) const;
  /// The averages in each of the equal cells of a box, with x running fastest.
  [[nodiscard]] std::vector<ProbeState> field(const Vector& min, const Vector& max,
                                              const std::array<int, 3>& cells) const;

  // Each takes the place of a formula of the scene, from the next step on.
  void set_force(const std::string& body, const Vector& force);
  void set_torque(const std::string& body, const Vector& torque);
  void set_surface_velocity(const std::string& body, const Vector& velocity);
  void set_motor(const std::string& joint, const MotorSetting& setting);
  void set_motion(const std::string& body, const MotionSetting& setting);
  /// `key` is such as "body.gate", "grains.bed", "joint.latch" or "sink.exit".
  void set_active(const std::string& key, bool active);
  /// Puts a force on the centre of each of these grains, and on no other, until the next call. An
  /// id that no grain has is passed over. With `Share::own`, each rank gives some of them.
  void set_grain_forces(const std::vector<std::uint64_t>& ids, const std::vector<Vector>& forces,
                        Share share = Share::all);

 private:
  struct Engine;
  [[nodiscard]] Engine& engine() const;

  std::unique_ptr<Engine> engine_;
};

/// Such as "0.1.0".
SCREE_API std::string version();

/// The first line of final.csv, which names the columns of the grains' fields: "id,group,x,y,...".
SCREE_API std::string final_header();

}  // namespace scree::api
