// The files of FCLib, the Frictional Contact Library. docs/reference/problems.md has their forms.
#pragma once

#include <filesystem>
#include <string>

#include "src/methods/contact_problem.hpp"

namespace scree {

/// Its equality constraints become joint rows without bounds. Throws InputError.
ContactProblem read_fclib(const std::filesystem::path& file);

/// A problem whose `effect` is the inverse masses × the transpose of its `reading`.
struct ProblemToExport {
  const ContactProblem& problem;
  const Vector& inverse_masses;
  /// They are stored as its solution. The format has no rolling and no bounded joints, so those of
  /// turning, and of joint rows that are at a bound, become given loads.
  const Vector& impulses;
  std::string title;
  std::string description;
};

/// The bytes of a file.
std::string fclib_file(const ProblemToExport& exported, bool is_local);

}  // namespace scree
