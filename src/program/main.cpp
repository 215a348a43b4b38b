// The command line.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <array>
#include <csignal>

#include "comm/launcher.hpp"
#include "kernels/failure.hpp"
#include "src/program/options.hpp"
#include "src/program/stopping.hpp"
#include "src/scene/solver_choice.hpp"

namespace scree {
namespace {

using Command = void (*)(const Options&, const Communicator&);

void add_solve_options(CLI::App& command, SolveOptions& options) {
  // Help texts, in the order of `method_keys`.
  constexpr std::array purposes{
      "auto (the default), accelerated, pgj, pgs, cpg, minres, newton or amg",
      "coulomb (the default), relaxed, none, box, pyramid, prism, polyhedral or cylinder",
      "accelerated, pgj, pgs: scales each step",
      "pgj, pgs: the share of a new impulse that replaces the old one",
      "pgs: scalar, block, tangent, enumeration or lemke",
      "pgs: follows each sweep by one backwards",
      "prism, polyhedral: how many; by default 8",
      "outer holds a cone's bounds fixed between outer iterations"};
  command.add_option("problem", options.problem, "The problem, an FCLib file")->required();
  options.method.resize(purposes.size());
  for (std::size_t i = 0; i < purposes.size(); ++i) {
    const std::string option = option_for(method_keys()[i]);
    std::string& text = options.method[i];
    if (option == "--symmetric") {
      command.add_flag_callback(
          option, [&text] { text = "true"; }, purposes[i]);
    } else {
      command.add_option(option, text, purposes[i]);
    }
  }
  command.add_option("--error", options.error, "The relative error to reach; by default 1e-8");
  command.add_option("--iterations", options.iterations, "At most")
      ->check(CLI::Range(1, 1'000'000'000));
  command.add_flag("--reference", options.has_reference,
                   "Measures velocity errors from a second, more exact solve");
}

/// Returns an empty action if the command line only asked for help or the version.
Action parse(int argc, char** argv, Options& options, bool speak) {
  CLI::App app("Simulates rigid bodies in hard frictional contact, alone or under mpirun.",
               "scree");
  app.set_version_flag("--version", "scree " SCREE_VERSION);
  app.require_subcommand(0, 1);
  Action chosen;
  const auto add = [&](const char* name, const char* purpose, Command command) -> CLI::App& {
    return *app.add_subcommand(name, purpose)->callback([&chosen, &options, command] {
      chosen = [&options, command](const Communicator& ranks) { command(options, ranks); };
    });
  };
  const auto declare = [&](const char* name, const char* purpose, Action (*declarer)(CLI::App&)) {
    CLI::App& command = *app.add_subcommand(name, purpose);
    command.callback([&chosen, action = declarer(command)] { chosen = action; });
  };

  declare("new", "Copies an example scene to start from, or lists them", declare_new);

  CLI::App& run = add("run", "Runs a scene", run_scene);
  add_scene_options(run, options);
  add_device_options(run, options);
  run.add_option("--out", options.out, "The folder for the results; by default out/SCENE");
  add_run_options(run, options);

  CLI::App& check = add("check", "Validates a scene, and says what it needs", check_scene);
  add_scene_options(check, options);

  declare("render", "Makes pictures and a film of a run", declare_render);
  declare("report", "Writes a page that shows a run or a sweep", declare_report);
  declare("sweep", "Runs a scene for several values of its keys", declare_sweep);
  declare("calibrate", "Fits keys of a scene to measured targets", declare_calibrate);

  CLI::App& contacts = add("contacts", "Lists what touches at the start", list_contacts);
  add_scene_options(contacts, options);
  add_device_options(contacts, options);
  contacts.add_option("--out", options.out, "The CSV file to write")->required();
  contacts.add_flag("--overwrite", options.overwrite, "Replaces that file");

  CLI::App& solve = add("solve", "Solves one frictional contact problem", solve_problem);
  add_solve_options(solve, options.solve);
  solve.add_option("--out", options.out, "The folder for the results")->required();
  solve.add_flag("--overwrite", options.overwrite, "Replaces an earlier solve in the folder");

  CLI::App& pad = add("pad", "Fits a clump of spheres to a closed mesh", pad_mesh);
  pad.add_option("mesh", options.mesh, "The mesh, an STL or OBJ file")->required();
  pad.add_option("--error", options.error, "How far the two surfaces may be apart, in metres")
      ->required();
  pad.add_option("--scale", options.scale, "Multiplies the mesh's lengths; 0.001 for millimetres");
  pad.add_option("--out", options.out, "The CSV file to write")->required();
  pad.add_flag("--overwrite", options.overwrite, "Replaces that file");

  add_device_options(add("doctor", "Describes this machine, and tests it", examine_machine),
                     options);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    if (speak) app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw InputError("command line", fmt::format("{} (see scree --help)", error.what()));
  }
  if (chosen == nullptr) {
    throw InputError("command line",
                     "give a command: new, run, check, render, report, sweep, calibrate, contacts, "
                     "solve, pad or doctor");
  }
  return chosen;
}

int run_program(int argc, char** argv) {
  const MpiLifetime mpi;
  const Communicator ranks = Communicator::world();
  try {
    require_one_job();
    Options options;
    if (const Action action = parse(argc, argv, options, ranks.is_root())) action(ranks);
    return 0;
  } catch (const Stopped&) {
    return Stopped::exit_status;
  } catch (const Failure& failure) {
    if (ranks.is_root()) fmt::print(stderr, "scree: error: {}\n", failure.what());
    return failure.exit_status();
  } catch (const std::exception& error) {
    ranks.abort(error);
  }
}

}  // namespace
}  // namespace scree

int main(int argc, char** argv) {
  // A limit on file sizes should give an error that names the file, not a silent death.
  std::signal(SIGXFSZ, SIG_IGN);
  scree::listen_for(SIGUSR1);
  return scree::run_program(argc, argv);
}
