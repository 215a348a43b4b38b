#include "src/sweep/dispatch.hpp"

#include "src/report/result_text.hpp"
#include "src/results/folder.hpp"

namespace scree {
namespace {

constexpr const char* stop_request = "stop";
constexpr int no_case = 0;

}  // namespace

Dispatcher::Dispatcher(const std::filesystem::path& folder, std::vector<int> cases, int groups,
                       const Communicator& ranks)
    : cases_(std::move(cases)),
      ranks_(ranks),
      // Consecutive ranks form a group, since they are likely to share a machine.
      group_(ranks.split(static_cast<int>(std::int64_t{ranks.rank()} * groups / ranks.size()))) {
  // One group needs no claims, and the tasks of a job array must not see each other's.
  if (groups == 1) return;
  claims_ = folder / ".claims";
  ranks.together([&] {
    if (!ranks.is_root()) return;
    std::error_code none;
    std::filesystem::remove_all(claims_, none);
    create_folder(claims_);
  });
}

std::optional<int> Dispatcher::next() {
  const auto number = static_cast<int>(group_.max(group_.is_root() ? claim_next() : no_case));
  return number == no_case ? std::nullopt : std::optional(number);
}

int Dispatcher::claim_next() {
  while (passed_ < cases_.size()) {
    const int number = cases_[passed_++];
    // A case that nobody can claim, as on a full disk, is left waiting.
    std::error_code refused;
    if (claims_.empty() ||
        std::filesystem::create_directory(claims_ / std::to_string(number), refused)) {
      return number;
    }
  }
  return no_case;
}

void Dispatcher::ask_all_to_stop() const {
  std::error_code unheard;
  if (!claims_.empty()) std::filesystem::create_directory(claims_ / stop_request, unheard);
}

bool Dispatcher::is_asked_to_stop() const {
  return !claims_.empty() && is_there(claims_ / stop_request);
}

void Dispatcher::finish() const {
  ranks_.together([] {});
  std::error_code stays;
  if (ranks_.is_root() && !claims_.empty()) std::filesystem::remove_all(claims_, stays);
}

}  // namespace scree
