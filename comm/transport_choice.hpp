// Picks the transport between the GPUs of several ranks, by trying it.
#pragma once

#include <string>
#include <vector>

#include "comm/transport.hpp"

namespace scree {

struct TransportChoice {
  Transport transport;
  /// What went wrong with each better transport that `auto` expected to work and could not use.
  std::vector<std::string> faults;
};

/// Collective. `wish` is as `--transport` spells it; `auto` takes the first of nccl, cuda-aware and
/// staged that passes a test exchange. Throws an InputError if no requested transport passes.
TransportChoice choose_transport(std::string_view wish, Device& device, const Communicator& ranks,
                                 bool is_any_gpu_shared);

}  // namespace scree
