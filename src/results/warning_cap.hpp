// Keeps a warning that holds for thousands of bodies from burying all others.
#pragma once

#include <string>
#include <vector>

namespace scree {

inline constexpr std::size_t most_similar_warnings = 5;

/// Keeps the first few of many similar warnings. The last one kept says how many were dropped.
inline std::vector<std::string> capped_warnings(std::vector<std::string> warnings) {
  if (warnings.size() <= most_similar_warnings) return warnings;
  const std::size_t rest = warnings.size() - most_similar_warnings;
  warnings.resize(most_similar_warnings);
  warnings.back() += ". The same holds for " + std::to_string(rest) + " more";
  return warnings;
}

}  // namespace scree
