#include "src/render/frame_choice.hpp"

#include <fmt/format.h>

#include <charconv>
#include <set>

#include "src/scene/wording.hpp"

namespace scree::render {
namespace {

Words split_at(char separator, std::string_view text) {
  Words parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

}  // namespace

std::vector<std::size_t> choose_frames(std::string_view text, std::size_t count,
                                       const std::string& option) {
  const std::size_t last = count - 1;
  const auto refuse = [&] {
    throw InputError(option, fmt::format("{} is no choice of frames; write such as last, 12, 0:100 "
                                         "or 0:100:5, with commas between several",
                                         cite(text)));
  };
  std::set<std::size_t> chosen;
  for (const std::string_view range : split_at(',', text)) {
    const Words parts = split_at(':', range);
    const auto number = [&](std::size_t i, std::size_t fallback) {
      if (i >= parts.size() || parts[i].empty()) return fallback;
      if (parts[i] == "last") return last;
      std::size_t value = 0;
      const char* end = parts[i].data() + parts[i].size();
      const std::from_chars_result result = std::from_chars(parts[i].data(), end, value);
      if (result.ec != std::errc{} || result.ptr != end) refuse();
      return value;
    };
    const std::size_t from = number(0, 0);
    const std::size_t to = parts.size() == 1 ? from : number(1, last);
    const std::size_t step = number(2, 1);
    if (from > last) {
      throw InputError(option,
                       fmt::format("there is no frame {}; the run has 0 to {}", from, last));
    }
    if (range.empty() || parts.size() > 3 || step == 0 || to < from) refuse();
    for (std::size_t frame = from; frame <= std::min(to, last); frame += std::min(step, count))
      chosen.insert(frame);
  }
  return {chosen.begin(), chosen.end()};
}

}  // namespace scree::render
