#include "src/sweep/grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "src/scene/wording.hpp"

namespace scree {
namespace {

/// Whether a quoted string begins at `at`. An apostrophe within a word, as in a path, begins none.
bool opens_quote(std::string_view text, std::size_t at) {
  if (text[at] != '"' && text[at] != '\'') return false;
  return at == 0 || std::string_view(" \t,=[{(").find(text[at - 1]) != std::string_view::npos;
}

/// As in TOML, a backslash escapes only between double quotes.
std::size_t end_of_quote(std::string_view text, std::size_t start, const std::string& place) {
  for (std::size_t at = start + 1; at < text.size(); ++at) {
    if (text[at] == text[start]) return at;
    if (text[at] == '\\' && text[start] == '"') ++at;
  }
  throw InputError(place, "a quote is not closed");
}

std::vector<std::string> split_values(std::string_view text, const std::string& place) {
  constexpr std::string_view openers = "([{";
  constexpr std::string_view closers = ")]}";
  std::vector<std::string> values;
  std::string awaited;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (opens_quote(text, at)) {
      at = end_of_quote(text, at, place);
    } else if (const std::size_t kind = openers.find(letter); kind != std::string_view::npos) {
      awaited += closers[kind];
    } else if (closers.find(letter) != std::string_view::npos) {
      if (!awaited.ends_with(letter))
        throw InputError(place, fmt::format("a {} closes no bracket of its kind", letter));
      awaited.pop_back();
    } else if (letter == ',' && awaited.empty()) {
      values.emplace_back(trimmed(text.substr(start, at - start)));
      start = at + 1;
    }
  }
  if (!awaited.empty()) throw InputError(place, fmt::format("a {} is missing", awaited.back()));
  values.emplace_back(trimmed(text.substr(start)));
  return values;
}

/// A canonical form of a key, which is the same for a."b"[2] and a.b.2.
std::string plain_key(std::string_view key) {
  std::string plain(key);
  std::erase_if(plain,
                [](char letter) { return letter == '"' || letter == '\'' || letter == ']'; });
  std::ranges::replace(plain, '[', '.');
  return plain + '.';
}

/// Whether setting `later` replaces all that was set under `earlier`.
bool undoes(std::string_view later, std::string_view earlier) {
  return plain_key(earlier).starts_with(plain_key(later));
}

}  // namespace

VariedKey parse_varied_key(const std::string& option) {
  const std::string place = "--vary " + excerpt(option);
  const std::string_view text = option;
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || trimmed(text.substr(0, equals)).empty())
    throw InputError(place, "write KEY=V1,V2,..., such as material.glass.friction=0.2,0.4");
  VariedKey varied{std::string(trimmed(text.substr(0, equals))),
                   split_values(text.substr(equals + 1), place)};
  if (const auto empty = std::ranges::find(varied.values, ""); empty != varied.values.end()) {
    throw InputError(place, fmt::format("value {} is empty. If there is a space among the values, "
                                        "quote the whole option for the shell",
                                        empty - varied.values.begin() + 1));
  }
  return varied;
}

CaseGrid::CaseGrid(std::vector<VariedKey> keys, Kind kind) : keys_(std::move(keys)), kind_(kind) {
  for (auto varied = keys_.begin(); varied != keys_.end(); ++varied) {
    const std::string place = fmt::format("{} {}", option(), excerpt(varied->key));
    for (auto earlier = keys_.begin(); earlier != varied; ++earlier) {
      if (!undoes(varied->key, earlier->key)) continue;
      throw InputError(place, fmt::format("this would undo the {} of {} before it", option(),
                                          excerpt(earlier->key)));
    }
    if (varied->values.empty()) throw InputError(place, "there are no values");
    if (kind_ == Kind::trials) {
      if (varied->values.size() != keys_.front().values.size())
        throw InputError(place, "there is not one value for each trial");
      size_ = 1;
    }
    if (size_ * varied->values.size() > most_cases)
      throw InputError(place, fmt::format("a sweep may have at most {} cases", most_cases));
    size_ *= static_cast<int>(varied->values.size());
  }
}

std::vector<int> CaseGrid::numbers() const {
  std::vector<int> numbers(size_);
  std::iota(numbers.begin(), numbers.end(), 1);
  return numbers;
}

std::vector<std::string> CaseGrid::values_of(int number) const {
  std::vector<std::string> values;
  std::size_t stride = size_;
  for (const VariedKey& varied : keys_) {
    stride = kind_ == Kind::trials ? 1 : stride / varied.values.size();
    values.push_back(varied.values[(number - 1) / stride % varied.values.size()]);
  }
  return values;
}

std::vector<std::string> CaseGrid::settings_of(int number) const {
  std::vector<std::string> settings = values_of(number);
  for (std::size_t i = 0; i < keys_.size(); ++i) settings[i].insert(0, keys_[i].key + '=');
  return settings;
}

std::string CaseGrid::name_of(int number) const {
  const int last = kind_ == Kind::trials ? most_cases - 1 : size_;
  return fmt::format("case-{:0{}}", number, std::to_string(last).size());
}

std::string CaseGrid::label_of(int number) const {
  std::vector<std::string> settings = settings_of(number);
  for (std::string& setting : settings) setting = excerpt(setting);
  return fmt::format("{} ({})", name_of(number), fmt::join(settings, ", "));
}

std::string CaseGrid::as_options() const {
  std::vector<std::string> options;
  options.reserve(keys_.size());
  for (const VariedKey& varied : keys_)
    options.push_back(fmt::format("--vary {}={}", varied.key, fmt::join(varied.values, ",")));
  return fmt::format("{}", fmt::join(options, " "));
}

void CaseGrid::require_apart_from(const std::vector<std::string>& settings) const {
  for (const std::string_view setting : settings) {
    for (const VariedKey& varied : keys_) {
      if (!undoes(varied.key, trimmed(setting.substr(0, setting.find('='))))) continue;
      throw InputError("--set " + excerpt(setting),
                       fmt::format("the {} of {} would undo this", option(), excerpt(varied.key)));
    }
  }
}

}  // namespace scree
