#include "src/program/stopping.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>

#include "kernels/failure.hpp"

namespace scree {
namespace {

std::atomic<bool> was_signalled = false;

}  // namespace

double parse_wall_time(const std::string& text) {
  const std::string with_days = text.find('-') == std::string::npos ? "0-" + text : text;
  unsigned days = 0;
  unsigned hours = 0;
  unsigned minutes = 0;
  unsigned seconds = 0;
  int used = 0;
  const bool is_sound = text.find_first_not_of("0123456789:-") == std::string::npos &&
                        std::ranges::count(text, '-') <= 1 &&
                        std::sscanf(with_days.c_str(), "%6u-%6u:%2u:%2u%n", &days, &hours, &minutes,
                                    &seconds, &used) == 4 &&
                        used == std::ssize(with_days) && minutes < 60 && seconds < 60;
  const double total = ((days * 24.0 + hours) * 60 + minutes) * 60 + seconds;
  if (!is_sound || total == 0) {
    throw InputError("--wall-time",
                     '"' + text + "\" must be a time above zero, as HH:MM:SS or D-HH:MM:SS");
  }
  return total;
}

void listen_for(int signal) {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { was_signalled = true; };
  action.sa_flags = signal == SIGINT ? SA_RESTART | SA_RESETHAND : SA_RESTART;
  sigaction(signal, &action, nullptr);
}

bool has_been_signalled() { return was_signalled; }

void StopCondition::note_step(double seconds) {
  step_seconds_ = std::max(seconds, 0.9995 * step_seconds_);
}

bool StopCondition::should_stop(double now) const {
  // Until a checkpoint has been timed, it is assumed to take a step or 1% of the limit, whichever
  // is longer.
  const double checkpoint =
      checkpoint_seconds_ > 0 ? checkpoint_seconds_ : std::max(step_seconds_, limit_ / 100);
  return was_signalled || (limit_ > 0 && now + 2.5 * step_seconds_ + 2 * checkpoint >= limit_);
}

}  // namespace scree
