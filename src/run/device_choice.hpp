// Picks each rank's device and its number of threads.
#pragma once

#include <memory>
#include <string>

#include "comm/communicator.hpp"
#include "kernels/device/device.hpp"
#include "src/run/wishes.hpp"

namespace scree {

/// Collective. Throws an InputError if the wish is for what some rank does not have.
void require_device(const DeviceWish& wish, const Communicator& ranks);

/// Collective. All ranks get the same backend.
std::unique_ptr<Device> choose_device(const DeviceWish& wish, const Communicator& ranks,
                                      std::uint64_t grain_count);

/// As `--device` spells it.
std::string device_name(const Device& device);

}  // namespace scree
