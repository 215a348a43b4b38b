// Turns the errors of the inner layers into those that the public interface promises.
#pragma once

#include <scree/errors.hpp>

#include "kernels/failure.hpp"

namespace scree {

template <class Work>
auto with_public_errors(const Work& work) {
  try {
    return work();
  } catch (const Failure& failure) {
    if (failure.exit_status() == 2) throw api::InputError(failure.what());
    throw api::RunError(failure.what());
  }
}

}  // namespace scree
