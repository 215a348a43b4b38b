#include "src/report/run_summary.hpp"

#include <algorithm>
#include <chrono>

#include "src/report/json_file.hpp"
#include "src/results/file_names.hpp"
#include "src/scene/wording.hpp"

namespace scree {
namespace {

PhaseTimes numbers_in(const JsonTree& object) {
  PhaseTimes numbers;
  for (const auto& [name, value] : object.get_ref<const JsonTree::object_t&>()) {
    if (value.is_number()) numbers[name] = value.get<double>();
  }
  return numbers;
}

double look_up(const PhaseTimes& numbers, std::string_view name) {
  const auto found = numbers.find(name);
  return found == numbers.end() ? not_known : found->second;
}

double age_of(const std::filesystem::path& file) {
  std::error_code unknown;
  const auto written = std::filesystem::last_write_time(file, unknown);
  if (unknown) return 0;
  return std::chrono::duration<double>(decltype(written)::clock::now() - written).count();
}

}  // namespace

double RunSummary::operator[](std::string_view figure) const { return look_up(figures, figure); }

double RunSummary::seconds_of(std::string_view phase) const { return look_up(seconds, phase); }

RunSummary read_run_summary(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / file_names::summary;
  RunSummary summary{.age = age_of(file)};
  read_json_file(file, "the summary of a run", [&](const JsonTree& json) {
    summary.status = json.at("status");
    if (!json.at("error").is_null()) summary.error = json.at("error");
    summary.state_hash = json.at("state_hash");
    summary.device = json.at("device");
    summary.figures = numbers_in(json);
    for (const char* needed : {"steps", "time", "bodies", "ranks"})
      summary.figures[needed] = json.at(needed);
    summary.seconds = numbers_in(json.at("seconds"));
    for (const JsonTree& rank : json.value("rank_seconds", JsonTree::array()))
      summary.rank_seconds.push_back(numbers_in(rank));
  });
  const Words statuses{"running", "done", "stopped", "failed"};
  if (std::ranges::count(statuses, summary.status) == 0) {
    throw InputError(file.string(), "its status is " + cite(summary.status) + "; " +
                                        suggest(summary.status, statuses, "statuses"));
  }
  return summary;
}

}  // namespace scree
