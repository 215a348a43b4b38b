// The program's commands. Each is collective, and throws a Failure if it cannot do its job.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "comm/communicator.hpp"
#include "src/run/run_options.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's
class App;
}

namespace scree {

struct SolveOptions {
  std::filesystem::path problem;
  std::vector<std::string> method;  ///< a text for each of `method_keys`
  double error = 1e-8;
  int iterations = 0;  ///< 0 for the method's default
  bool has_reference = false;
};

struct Options {
  std::filesystem::path scene;
  std::filesystem::path out;
  std::vector<std::string> overrides;
  std::string device = "auto";
  int threads = 0;  ///< 0 for this rank's share of the cores
  std::string transport = "auto";
  bool overwrite = false;
  bool resume = false;
  double wall_time = 0;  ///< s; 0 for no limit
  bool quiet = false;

  std::filesystem::path mesh;
  double scale = 1;
  double error = 0;  ///< m

  SolveOptions solve;

  [[nodiscard]] DeviceRequest device_request() const { return {device, threads, transport}; }
};

/// Thrown on all ranks by a run that has stopped on request, with a checkpoint. It is no error.
struct Stopped {
  static constexpr int exit_status = 75;
};

/// What a command does, once its options have been read.
using Action = std::function<void(const Communicator&)>;

// These add their own options to `command`.
Action declare_calibrate(CLI::App& command);
Action declare_new(CLI::App& command);
Action declare_render(CLI::App& command);
Action declare_report(CLI::App& command);
Action declare_sweep(CLI::App& command);

void run_scene(const Options& options, const Communicator& ranks);
void check_scene(const Options& options, const Communicator& ranks);
void list_contacts(const Options& options, const Communicator& ranks);
void solve_problem(const Options& options, const Communicator& ranks);
void pad_mesh(const Options& options, const Communicator& ranks);
void examine_machine(const Options& options, const Communicator& ranks);

}  // namespace scree
