// Turns the errors of the inner layers into those that the public interface promises.
#pragma once

#include <scree/errors.hpp>

#include "comm/communicator.hpp"
#include "kernels/failure.hpp"

namespace scree {

/// Removes a leading "--set " from a message. Errors in overrides name that option, which a user of
/// the library never typed.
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

/// `with_public_errors` for collective work. An error on one rank alone, such as a lack of memory,
/// aborts the job, since the other ranks would wait for that one for ever.
template <class Work>
auto on_all_ranks(const Communicator& ranks, const Work& work) {
  try {
    return with_public_errors(work);
  } catch (const api::Error&) {
    throw;
  } catch (const std::exception& error) {
    if (ranks.size() > 1) ranks.abort(error);
    throw;
  }
}

}  // namespace scree
