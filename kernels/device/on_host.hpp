// Read access to a device array from host code.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/device/array.hpp"

namespace scree {

/// A host view of an array. It copies the elements only from a GPU, so the array must outlive it,
/// unchanged.
template <class T>
class OnHost {
 public:
  OnHost(const Device& device, const Array<T>& array) {
    if (device.is_gpu()) {
      copy_ = array.download();
    } else {
      in_place_ = {array.read().data, array.size()};
    }
  }
  explicit OnHost(std::vector<T> own) : copy_(std::move(own)) {}

  [[nodiscard]] std::span<const T> all() const { return copy_.empty() ? in_place_ : copy_; }

 private:
  std::vector<T> copy_;
  std::span<const T> in_place_;
};

/// Reads an array of a known size without allocating.
template <std::size_t size, class T>
std::array<T, size> read_back(const Device& device, const Array<T>& array) {
  std::array<T, size> values{};
  device.download(values.data(), array.read().data, sizeof values);
  return values;
}

}  // namespace scree
