// Turns the errors of the inner layers into those that the public interface promises.
#pragma once

#include <scree/errors.hpp>

#include "kernels/failure.hpp"

namespace scree {

/// A change to a scene is blamed on its `--set`, which a program's author never wrote.
inline std::string without_option(std::string_view message) {
  constexpr std::string_view option = "--set ";
  return std::string(message.substr(message.starts_with(option) ? option.size() : 0));
}

template <class Work>
auto with_public_errors(const Work& work) {
  try {
    return work();
  } catch (const Failure& failure) {
    if (failure.exit_status() == 2) throw api::InputError(without_option(failure.what()));
    throw api::RunError(without_option(failure.what()));
  }
}

}  // namespace scree
