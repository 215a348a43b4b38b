// Picks each rank's device, its number of threads, and the transport between the devices.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "comm/transport.hpp"
#include "src/run/run_options.hpp"

namespace scree {

/// Collective. Throws an InputError if some rank lacks the requested device.
void require_device(const DeviceRequest& device_request, const Communicator& ranks);

/// Collective. Whether a large scene would run on GPUs, provided that they can be opened.
bool has_gpus_for(const DeviceRequest& device_request, const Communicator& ranks);

/// This rank's device, and the transport between the devices. All ranks get the same backend.
class Hardware {
 public:
  /// Collective. Throws an InputError if the request cannot be met.
  Hardware(const DeviceRequest& device_request, const Communicator& ranks,
           std::uint64_t grain_count);

  [[nodiscard]] Device& device() { return *device_; }
  [[nodiscard]] const Transport& transport() const { return transport_; }
  /// Reasons why the run will be slower than the machine allows. They are the same on all ranks.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void open_gpu(const DeviceRequest& device_request, const Communicator& ranks);
  void connect_gpus(const DeviceRequest& device_request, const Communicator& ranks);

  std::unique_ptr<Gpu> gpu_;
  std::optional<Device> device_;
  Transport transport_;
  std::vector<std::string> warnings_;
};

/// As `--device` spells it.
std::string device_name(const Device& device);
/// As `--transport` spells it; "mpi" between CPUs, and "none" on one rank.
std::string transport_name(const Device& device, const Transport& transport, int ranks);

}  // namespace scree
