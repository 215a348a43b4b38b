#include <fmt/format.h>

#include <limits>
#include <scree/simulation.hpp>

#include "comm/library_communicator.hpp"
#include "src/api/controls.hpp"
#include "src/api/lookup.hpp"
#include "src/api/public_errors.hpp"
#include "src/api/states.hpp"
#include "src/results/grain_columns.hpp"
#include "src/results/state_hash.hpp"
#include "src/run/run.hpp"
#include "src/scene/shapes/surface.hpp"

namespace scree::api {

struct Simulation::Engine {
  Engine(const Scene& described, const Settings& settings,
         std::shared_ptr<LibraryCommunicator> taken)
      : library_communicator(std::move(taken)),
        ranks(library_communicator->get()),
        run([&] { return parse_scene(described.text_, described.file_, described.changes_); },
            {settings.device, settings.threads, settings.transport},
            {settings.out.empty() ? "" : std::filesystem::absolute(settings.out),
             settings.overwrite, settings.resume},
            ranks,
            [warn = settings.warn ? settings.warn : print_warning](const std::string& warning) {
              warn(without_option(warning));
            }),
        scene(run.launch().scene()),
        simulation(run.launch().simulation()),
        controls(run.launch().scene(), simulation) {
    run.begin();
    if (run.is_finished()) close();
  }

  void step() {
    // The flags stay set if an exception cuts the step short, so that no further step is taken.
    is_closed = is_broken = true;
    controls.apply(ranks);
    run.step();
    if (!run.is_finished()) run.pause();
    is_closed = is_broken = false;
    if (run.is_finished()) close();
  }

  void close() {
    if (!std::exchange(is_closed, true)) run.end();
  }

  /// The simulation, for queries that read contacts. Throws after a failed step, which may have
  /// left none.
  [[nodiscard]] const scree::Simulation& whole() const {
    if (is_broken) throw RunError("a step has failed, so there are no contacts to read");
    return simulation;
  }

  [[nodiscard]] Communicator sharers(Share share) const {
    return share == Share::all ? ranks : Communicator{};
  }

  std::shared_ptr<LibraryCommunicator> library_communicator;
  Communicator ranks;
  Run run;
  const scree::Scene& scene;
  scree::Simulation& simulation;
  Controls controls;
  bool is_closed = false;
  bool is_broken = false;
};

Simulation::Simulation(const Scene& scene, const Settings& settings) {
  if (settings.overwrite && settings.resume) throw InputError("give overwrite or resume, not both");
  if (settings.resume && settings.out.empty()) throw InputError("resume needs a folder in out");
  if (settings.device != "auto" && settings.device != "cpu" && settings.device != "gpu" &&
      settings.device != "gpu-schedule") {
    throw InputError("device: " + cite(settings.device) + " must be auto, cpu or gpu");
  }
  if (settings.transport != "auto" && settings.transport != "staged" &&
      settings.transport != "cuda-aware" && settings.transport != "nccl") {
    throw InputError("transport: " + cite(settings.transport) +
                     " must be auto, staged, cuda-aware or nccl");
  }
  if (settings.threads < 0 || settings.threads > most_threads) {
    throw InputError(fmt::format("threads: {} must be from 1 to {}, or 0 for this rank's share",
                                 settings.threads, most_threads));
  }
  const auto ranks = with_public_errors(
      [&] { return std::make_shared<LibraryCommunicator>(settings.communicator); });
  engine_ =
      on_all_ranks(ranks->get(), [&] { return std::make_unique<Engine>(scene, settings, ranks); });
}

Simulation::Simulation(Simulation&&) noexcept = default;

Simulation& Simulation::operator=(Simulation&& other) noexcept {
  Simulation taken(std::move(other));
  engine_.swap(taken.engine_);
  return *this;
}

Simulation::~Simulation() {
  try {
    if (engine_ && ranks() == 1) close();
  } catch (const std::exception& error) {
    print_warning(error.what());
  }
}

Simulation::Engine& Simulation::engine() const {
  if (!engine_) throw RunError("the simulation has been moved from");
  return *engine_;
}

void Simulation::step(std::uint64_t count) {
  if (is_finished()) {
    throw RunError(fmt::format("the scene ends at t = {:g} s; give it a later time.end", time()));
  }
  if (engine().is_closed) throw RunError("the simulation has been closed, or a step has failed");
  on_all_ranks(engine().ranks, [&] {
    for (; count > 0 && !is_finished(); --count) engine().step();
  });
}

void Simulation::run() {
  if (!is_finished()) step(std::numeric_limits<std::uint64_t>::max());
}

bool Simulation::is_finished() const { return engine().run.is_finished(); }

void Simulation::close() {
  on_all_ranks(engine().ranks, [&] { engine().close(); });
}

double Simulation::time_step() const { return engine().simulation.clock().whole_step(); }

StepState Simulation::last_step() const {
  return state_of(engine().simulation.report(), engine().simulation.tally());
}

std::string Simulation::state_hash() const {
  const scree::Simulation& simulation = engine().simulation;
  return on_all_ranks(engine().ranks, [&] {
    return fmt::format("{:016x}", scree::state_hash(simulation.own_grains().all(),
                                                    simulation.report(), engine().ranks));
  });
}

int Simulation::rank() const { return engine().ranks.rank(); }
int Simulation::ranks() const { return engine().ranks.size(); }

std::vector<std::string> Simulation::groups() const { return group_names_of(engine().scene); }

std::vector<std::string> Simulation::joints() const {
  std::vector<std::string> names;
  for (const JointTable& joint : engine().scene.joints) names.push_back(joint.name);
  return names;
}

std::vector<GrainState> Simulation::grains(Share share) const {
  const Communicator sharers = engine().sharers(share);
  return on_all_ranks(sharers, [&] { return grains_of(engine().simulation, sharers); });
}

std::vector<GrainArray> Simulation::grain_arrays(Share share) const {
  const Communicator sharers = engine().sharers(share);
  return on_all_ranks(sharers, [&] { return grain_arrays_of(engine().simulation, sharers); });
}

std::vector<ContactState> Simulation::contacts(Share share) const {
  const Communicator sharers = engine().sharers(share);
  return on_all_ranks(sharers, [&] { return contacts_of(engine().whole(), sharers); });
}

BodyState Simulation::body(const std::string& name) const {
  const std::size_t number =
      with_public_errors([&] { return index_of_table(name, engine().scene.bodies, "body"); });
  const StepReport& report = engine().simulation.report();
  BodyState state = state_of(report.named.at(number));
  if (!report.wear_volumes.empty()) state.wear_volume = report.wear_volumes[number];
  return state;
}

JointState Simulation::joint(const std::string& name) const {
  const std::size_t number =
      with_public_errors([&] { return index_of_table(name, engine().scene.joints, "joint"); });
  return state_of(engine().simulation.report().joints.at(number));
}

SinkState Simulation::sink(const std::string& name) const {
  const std::size_t number =
      with_public_errors([&] { return index_of_table(name, engine().scene.sinks, "sink"); });
  const SinkReport& sink = engine().simulation.report().sinks.at(number);
  return {sink.count, sink.mass};
}

Amount Simulation::meter(const std::string& name) const {
  const std::size_t number =
      with_public_errors([&] { return index_of_table(name, engine().scene.meters, "meter"); });
  const scree::Amount& passed = engine().simulation.report().meters.at(number);
  return {passed.count, passed.mass};
}

BondState Simulation::bond(const std::string& name) const {
  const std::size_t number =
      with_public_errors([&] { return index_of_table(name, engine().scene.bonds, "bond"); });
  const BondReport& bonds = engine().simulation.report().bonds.at(number);
  return {bonds.intact, bonds.broken};
}

CellState Simulation::cell() const {
  return with_public_errors([&] {
    if (!engine().scene.cell) throw scree::InputError("cell", "the scene has no [cell]");
    return state_of(engine().simulation.report().cell.at(0));
  });
}

std::vector<Amount> Simulation::by_table(const std::string& key) const {
  const scree::Scene& scene = engine().scene;
  const std::vector<scree::Amount> amounts = on_all_ranks(engine().ranks, [&] {
    const std::string name = key.substr(key.find('.') + 1);
    if (key.starts_with("sink."))
      return engine().simulation.report().sinks[index_of_table(name, scene.sinks, "sink")].by_table;
    if (!key.starts_with("probe."))
      throw scree::InputError(cite(key), "write sink.NAME or probe.NAME");
    const Region& region = scene.probes[index_of_table(name, scene.probes, "probe")].region;
    return engine().whole().measure().in(region).by_table;
  });
  std::vector<Amount> plain;
  plain.reserve(amounts.size());
  for (const scree::Amount& amount : amounts) plain.push_back({amount.count, amount.mass});
  return plain;
}

std::vector<ProbeState> Simulation::field(const Vector& min, const Vector& max,
                                          const std::array<int, 3>& cells) const {
  return on_all_ranks(engine().ranks, [&] { return field_of(engine().whole(), min, max, cells); });
}

ProbeState Simulation::probe(const std::string& name) const {
  return on_all_ranks(engine().ranks, [&] {
    const std::vector<ProbeTable>& probes = engine().scene.probes;
    const Region& region = probes[index_of_table(name, probes, "probe")].region;
    return state_of(engine().whole().measure().in(region));
  });
}

void Simulation::set_force(const std::string& body, const Vector& force) {
  with_public_errors([&] { engine().controls.set_force(body, force); });
}

void Simulation::set_torque(const std::string& body, const Vector& torque) {
  with_public_errors([&] { engine().controls.set_torque(body, torque); });
}

void Simulation::set_surface_velocity(const std::string& body, const Vector& velocity) {
  with_public_errors([&] { engine().controls.set_surface_velocity(body, velocity); });
}

void Simulation::set_grain_forces(const std::vector<std::uint64_t>& ids,
                                  const std::vector<Vector>& forces, Share share) {
  const Communicator sharers = share == Share::own ? engine().ranks : Communicator{};
  on_all_ranks(sharers, [&] { engine().controls.set_grain_forces(ids, forces, sharers); });
}

void Simulation::set_motor(const std::string& joint, const MotorSetting& setting) {
  with_public_errors([&] { engine().controls.set_motor(joint, setting); });
}

void Simulation::set_motion(const std::string& body, const MotionSetting& setting) {
  with_public_errors([&] { engine().controls.set_motion(body, setting); });
}

void Simulation::set_active(const std::string& key, bool active) {
  with_public_errors([&] { engine().controls.set_active(key, active); });
}

std::string version() { return SCREE_VERSION; }

std::string final_header() { return grain_header(); }

}  // namespace scree::api
