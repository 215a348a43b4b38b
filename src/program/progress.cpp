#include "src/program/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "comm/launcher.hpp"

namespace scree {
namespace {

std::string as_clock(double seconds) {
  const auto whole = static_cast<std::uint64_t>(min(seconds + 0.5, 1e15));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// mpirun gives every rank a terminal, even if its own output goes to a file.
bool is_on_terminal() { return isatty(STDOUT_FILENO) != 0 && !was_launched(); }

}  // namespace

Progress::Progress(const Model& model, bool shown, std::uint64_t first_step, double now)
    : model_(model),
      shown_(shown),
      on_terminal_(is_on_terminal()),
      shown_at_(now),
      first_step_(first_step),
      shown_step_(first_step) {}

Progress::~Progress() {
  if (line_is_open_) std::fputc('\n', stdout);
}

void Progress::update(const StepReport& report, double now, bool last) {
  const double interval = on_terminal_ ? 0.5 : 10;
  if (!shown_ || (now - shown_at_ < interval && !last && report.step != first_step_ + 1)) return;
  // Steps get slower as a bed packs, so the estimate is a moving average of the recent ones.
  const double recent = (now - shown_at_) / static_cast<double>(report.step - shown_step_);
  const double weight = shown_step_ <= first_step_ + 1 ? 1 : min((now - shown_at_) / 20, 1.0);
  seconds_per_step_ += weight * (recent - seconds_per_step_);
  shown_at_ = now;
  shown_step_ = report.step;

  const double steps_left =
      last ? 0 : (model_.scene.end - report.time) / (report.time - report.time_before);
  const std::string line = fmt::format(
      "t {:.4g} s  {} bodies  {} contacts  {} sweeps  overlap {:.2g}%  {} left", report.time,
      report.bodies, report.contacts, report.iterations,
      100 * report.max_overlap / model_.min_radius, as_clock(steps_left * seconds_per_step_));
  line_is_open_ = on_terminal_ && !last;
  fmt::print("{}{:<{}}{}", on_terminal_ ? "\r" : "", line, on_terminal_ ? 79 : 1,
             line_is_open_ ? "" : "\n");
  std::fflush(stdout);
}

}  // namespace scree
