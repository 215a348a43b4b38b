// The files of FCLib, the Frictional Contact Library. docs/reference/problems.md has their forms.
#pragma once

#include <filesystem>
#include <string>

#include "src/methods/contact_problem.hpp"

namespace scree {

/// Reads a problem in local or global form. Its equality constraints become joint rows without
/// bounds. Throws InputError.
ContactProblem read_fclib(const std::filesystem::path& file);

/// A problem to write. Its `response` must be M⁻¹ Jᵀ, with `inverse_masses` on the diagonal of M⁻¹.
struct ProblemToExport {
  const ContactProblem& problem;
  const Vector& inverse_masses;
  /// Stored as the file's solution. The format has no rolling resistance and no bounded joints, so
  /// the impulses of turning blocks, and of joint rows at a bound, become external loads.
  const Vector& impulses;
  std::string title;
  std::string description;
};

/// The bytes of an FCLib file, in local form (W, q) or global form (M, H, f).
std::string fclib_file(const ProblemToExport& exported, bool is_local);

}  // namespace scree
