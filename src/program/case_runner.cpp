#include "src/program/case_runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <csignal>
#include <fstream>
#include <thread>

#include "comm/traffic.hpp"
#include "kernels/failure.hpp"
#include "src/results/folder.hpp"
#include "src/results/warning_cap.hpp"
#include "src/run/device_choice.hpp"
#include "src/sweep/dispatch.hpp"
#include "src/sweep/output_redirect.hpp"

namespace scree {
namespace {

/// A signal to one rank stops the run of its group. This passes it on to the other groups.
void relay_signals(const std::stop_token& end, const Dispatcher& dispatcher) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  std::condition_variable_any alarm;
  const auto is_over = [&] { return end.stop_requested(); };
  while (!alarm.wait_for(lock, end, std::chrono::milliseconds(250), is_over)) {
    if (has_been_signalled()) return dispatcher.ask_all_to_stop();
    if (dispatcher.group().is_root() && dispatcher.is_asked_to_stop()) std::raise(SIGUSR1);
  }
}

std::uintmax_t bytes_in(const std::filesystem::path& file) {
  std::error_code missing;
  const std::uintmax_t bytes = std::filesystem::file_size(file, missing);
  return missing ? 0 : bytes;
}

/// Prints the warnings in a case's log from the byte `start` on, with the case's name.
void repeat_warnings(const CaseFolder& folder, std::uintmax_t start) {
  std::ifstream log(folder.log());
  log.seekg(static_cast<std::streamoff>(start));
  const std::string_view mark = "scree: warning: ";
  for (std::string line; std::getline(log, line);) {
    if (!line.starts_with(mark)) continue;
    fmt::print(stderr, "{}{}: {}\n", mark, folder.path().filename().string(),
               line.substr(mark.size()));
  }
}

}  // namespace

CaseRunner::CaseRunner(const Options& options, const SweepRequest& request,
                       std::optional<int> ranks_per_case, const Communicator& ranks)
    : options_(options),
      request_(request),
      ranks_per_case_(ranks_per_case),
      ranks_(ranks),
      stop_condition_(options.wall_time) {
  if (const int each = ranks_per_case.value_or(1); ranks.size() % each != 0) {
    throw InputError(fmt::format("--ranks-per-case {}", each),
                     fmt::format("the number of ranks, {}, is no multiple of that", ranks.size()));
  }
  require_device(options.device_request(), ranks);
}

bool CaseRunner::work_through(const CaseWorkList& work_list) {
  int groups = 0;
  ranks_.together([&] {
    if (!ranks_.is_root()) return;
    groups = count_groups(work_list);
    announce(work_list, groups);
    // Finished cases are measured again, since the list of measures may have changed.
    for (const int number : work_list.finished) measure(number);
  });
  return run_all(ranks_.concatenate(ranks_.is_root() ? work_list.to_run : std::vector<int>{}),
                 static_cast<int>(ranks_.max(groups)));
}

/// Cases are independent, so the fastest choice is the fewest ranks per case that leave none idle.
int CaseRunner::count_groups(const CaseWorkList& work_list) const {
  if (ranks_per_case_) return ranks_.size() / *ranks_per_case_;
  if (work_list.needs_single_ranks) return ranks_.size();
  return std::clamp(static_cast<int>(work_list.to_run.size()), 1, ranks_.size());
}

void CaseRunner::announce(const CaseWorkList& work_list, int groups) const {
  for (const std::string& refusal : capped_warnings(work_list.refusals))
    fmt::print(stderr, "scree: warning: {}\n", refusal);
  if (options_.quiet) return;
  const std::size_t finished = work_list.finished.size();
  fmt::print("Cases to run: {}{}{}\n", work_list.to_run.size(),
             groups > 1 ? fmt::format(", {} at a time", groups) : "",
             finished > 0 ? fmt::format(". Done before: {}", finished) : "");
  std::fflush(stdout);
}

void CaseRunner::measure(int number) const {
  const std::string name = request_.grid.name_of(number);
  std::vector<std::string> errors;
  try {
    errors = CaseFolder(options_.out / name).take_measures(request_.measures);
  } catch (const Failure& failure) {
    errors = {failure.what()};
  }
  for (const std::string& error : errors)
    fmt::print(stderr, "scree: warning: {}: {}\n", name, error);
}

double CaseRunner::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
}

bool CaseRunner::run_all(const std::vector<int>& cases, int groups) {
  listen_for(SIGTERM);
  listen_for(SIGINT);
  Dispatcher dispatcher(options_.out, cases, groups, ranks_);
  const Communicator& group = dispatcher.group();
  std::jthread relay;
  if (groups > 1) relay = std::jthread(relay_signals, std::cref(dispatcher));

  std::uint64_t ended = 0;
  // A group begins at least one case, so that a job that is requeued repeatedly makes progress.
  while (const std::optional<int> number = dispatcher.next()) {
    if (!run(*number, group)) break;
    ended += group.is_root() ? 1 : 0;
    if (group.max(stop_condition_.should_stop(seconds()) ? 1 : 0) != 0) break;
  }
  ended = ranks_.sum(ended);
  relay = {};
  dispatcher.finish();
  return ended == cases.size();
}

bool CaseRunner::run(int number, const Communicator& group) {
  const CaseFolder folder(options_.out / request_.grid.name_of(number));
  const std::uintmax_t old_log_bytes = bytes_in(folder.log());
  if (group.is_root()) say(number, "begins");
  bool has_ended = true;
  std::string cause;
  try {
    run_with_log(number, folder, group);
  } catch (const Stopped&) {
    has_ended = false;
  } catch (const Failure& failure) {
    cause = failure.what();
  } catch (const std::bad_alloc&) {
    // The other ranks of a group would wait for this one for ever.
    if (group.size() > 1) throw;
    cause = "out of memory";
  }
  if (!group.is_root()) return has_ended;
  repeat_warnings(folder, old_log_bytes);
  cause.empty() ? tell_of_end(number, folder) : tell_of_failure(number, folder, cause);
  if (has_ended && cause.empty()) measure(number);
  return has_ended;
}

void CaseRunner::run_with_log(int number, const CaseFolder& folder,
                              const Communicator& group) const {
  std::optional<OutputRedirect> log;
  group.together([&] {
    if (!group.is_root()) return;
    create_folder(folder.path());
    folder.forget_failure();
    log.emplace(folder.log());
  });
  Options options = options_;
  options.out = folder.path();
  options.overrides = request_.settings_of(number);
  options.quiet = false;
  // A wall time of 0 means no limit, so the time that is left must stay positive.
  if (options.wall_time > 0) options.wall_time = std::max(options.wall_time - seconds(), 1e-3);
  traffic() = {};
  run_scene(options, group);
}

void CaseRunner::tell_of_failure(int number, const CaseFolder& folder,
                                 const std::string& cause) const {
  say(number, "has failed: " + cause);
  try {
    folder.note_failure(cause);
  } catch (const Failure&) {
    // The disk may be what failed. This warning is then the only record of the failure.
    fmt::print(stderr, "scree: warning: {}: {}\n", request_.grid.name_of(number), cause);
  }
}

void CaseRunner::tell_of_end(int number, const CaseFolder& folder) {
  const RunSummary summary = folder.outcome().summary.value_or(RunSummary{});
  stop_condition_.note_step(std::fmax(summary.seconds_of("setup"), 0));
  say(number, fmt::format("{} at t = {:g} s, after {:.1f} s",
                          summary.is_done() ? "is done" : "has stopped with a checkpoint",
                          summary["time"], summary.seconds_of("total")));
}

void CaseRunner::say(int number, const std::string& news) const {
  if (options_.quiet) return;
  fmt::print("{} {}\n", request_.grid.label_of(number), news);
  std::fflush(stdout);
}

}  // namespace scree
