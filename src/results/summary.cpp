#include "src/results/summary.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "src/results/csv.hpp"

namespace scree {
namespace {

using Json = nlohmann::ordered_json;

Json to_object(const Seconds& seconds) {
  return {{"total", seconds.total}, {"setup", seconds.setup},       {"detect", seconds.detect},
          {"solve", seconds.solve}, {"exchange", seconds.exchange}, {"output", seconds.output}};
}

Json to_list(const std::vector<Seconds>& ranks) {
  Json list = Json::array();
  for (const Seconds& seconds : ranks) list.push_back(to_object(seconds));
  return list;
}

Json to_object(const Traffic& total, const Traffic& busiest) {
  return {{"messages", total.messages},
          {"bytes", total.bytes},
          {"most_messages", busiest.messages},
          {"most_bytes", busiest.bytes},
          {"most_neighbours", busiest.neighbours},
          {"exchanges", busiest.exchanges},
          {"collectives", busiest.collectives},
          {"blocking_collectives", busiest.collectives - busiest.overlapped},
          {"launches", busiest.launches},
          {"host_waits", busiest.host_waits}};
}

}  // namespace

std::string summary_json(const StepReport& report, const Summary& summary) {
  const Json json{
      {"status", summary.status},
      {"error", summary.error.empty() ? Json() : Json(summary.error)},
      {"steps", report.step},
      {"time", tidy_time(report.time)},
      {"bodies", report.bodies},
      {"joints", report.joints.size()},
      {"contacts", report.contacts},
      {"inserted", report.inserted},
      {"removed", report.removed},
      {"waiting", report.waiting},
      {"fallen", summary.fallen},
      {"asleep", summary.asleep},
      // A string, because many readers of JSON keep only 53 bits of a number.
      {"state_hash", fmt::format("{:016x}", summary.state_hash)},
      {"max_overlap", report.max_overlap},
      {"min_grain_radius", summary.min_grain_radius},
      {"max_joint_error", summary.tally.max_joint_error},
      {"unconverged_steps", summary.tally.unconverged_steps},
      {"solves", summary.tally.solves},
      {"worst_overlap", summary.tally.worst_overlap},
      {"contact_iterations", summary.tally.contact_iterations},
      {"list_rebuilds", summary.tally.list_rebuilds},
      {"list_appends", summary.tally.list_appends},
      {"envelope_retries", summary.tally.envelope_retries},
      {"divergence_retries", summary.tally.divergence_retries},
      {"seconds", to_object(summary.seconds)},
      {"rank_seconds", to_list(summary.rank_seconds)},
      {"peak_bytes", summary.peak_bytes},
      {"peak_gpu_bytes", summary.peak_gpu_bytes},
      {"imbalance", summary.balance.imbalance},
      {"max_imbalance", summary.balance.max_imbalance},
      {"rebalances", summary.balance.rebalances},
      {"traffic", to_object(summary.traffic, summary.busiest_traffic)},
      {"first_step", summary.first_step},
      {"ranks", summary.ranks},
      {"threads", summary.threads},
      {"device", summary.device},
      {"transport", summary.transport},
      {"warnings", summary.warnings},
  };
  // An error may quote a path that is not UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace scree
