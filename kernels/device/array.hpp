// An array on a device. Host code can copy it in and out, but cannot index it.
#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include "kernels/device/device.hpp"
#include "kernels/device/span.hpp"

namespace scree {

template <class T>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Array() = default;
  /// Allocates `size` elements, and does not initialise them.
  Array(Device& device, Index size)
      : device_(&device),
        items_{static_cast<T*>(device.allocate(sizeof(T) * size)), size},
        capacity_(size) {}
  Array(Device& device, const std::vector<T>& values)
      : Array(device, static_cast<Index>(values.size())) {
    upload(0, values);
  }
  static Array zeros(Device& device, Index size) {
    Array array(device, size);
    array.clear();
    return array;
  }

  Array(Array&& other) noexcept { swap(other); }
  Array& operator=(Array&& other) noexcept {
    Array(std::move(other)).swap(*this);
    return *this;
  }
  ~Array() {
    if (device_ != nullptr) device_->release(items_.data, sizeof(T) * capacity_);
  }
  void swap(Array& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(items_, other.items_);
    std::swap(capacity_, other.capacity_);
  }

  [[nodiscard]] Index size() const { return items_.size; }
  [[nodiscard]] bool empty() const { return size() == 0; }

  /// Views, to hand to a kernel.
  [[nodiscard]] Span<const T> read() const { return items_; }
  [[nodiscard]] Span<T> write() { return items_; }

  void clear() {
    if (!empty()) device_->clear(items_.data, bytes());
  }

  /// Keeps the existing elements, and does not initialise new ones. It allocates only if `size`
  /// exceeds the capacity, and then with room to spare.
  void resize(Device& device, Index size) {
    if (size > capacity_) {
      Array larger(device, capacity_for(size));
      device.move_within(larger.items_.data, items_.data, sizeof(T) * capacity_, bytes());
      swap(larger);
    }
    items_.size = size;
  }

  /// As `resize`, but the contents are lost.
  void reset(Device& device, Index size) {
    if (size > capacity_) {
      const Index capacity = capacity_for(size);
      *this = {};
      *this = Array(device, capacity);
    } else {
      device.discard(items_.data, sizeof(T) * size);
    }
    items_.size = size;
  }

  void reset_to_zeros(Device& device, Index size) {
    reset(device, size);
    clear();
  }

  void assign(Device& device, const std::vector<T>& values) {
    reset(device, static_cast<Index>(values.size()));
    upload(0, values);
  }

  void upload(Index first, const std::vector<T>& values) {
    if (values.empty()) return;
    const Span<T> part = items_.part(first, static_cast<Index>(values.size()));
    device_->upload(part.data, values.data(), sizeof(T) * part.size);
  }
  [[nodiscard]] std::vector<T> download(Index first, Index count) const {
    std::vector<T> values(count);
    if (count > 0)
      device_->download(values.data(), items_.part(first, count).data, sizeof(T) * count);
    return values;
  }
  [[nodiscard]] std::vector<T> download() const { return download(0, size()); }
  [[nodiscard]] T download_last() const {
    T value;
    device_->download(&value, &items_[size() - 1], sizeof value);
    return value;
  }

 private:
  [[nodiscard]] Index capacity_for(Index size) const {
    return capacity_ == 0 ? size : size + size / 8;
  }
  [[nodiscard]] std::size_t bytes() const { return sizeof(T) * size(); }

  Device* device_ = nullptr;
  Span<T> items_;
  Index capacity_ = 0;
};

}  // namespace scree
