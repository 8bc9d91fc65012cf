#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "platform/memory.h"

namespace numen {

// An array that grows at its end. Unlike a vector it does not clear new items, and a large one grows without a copy.
// Hot loops write through the pointer that `reserve` returns, and then call `setEnd`.
template <typename T>
class Growing {
 public:
  Growing() = default;
  explicit Growing(size_t size) { setEnd(reserve(size) + size); }
  Growing(size_t size, T value) { assign(size, value); }
  Growing(Growing&& other) noexcept { *this = std::move(other); }
  ~Growing() { freeBlock(items_, bytes_); }

  // For an array that lasts, and whose size is known.
  static Growing exactly(size_t size) {
    Growing array;
    array.bytes_ = size * sizeof(T);
    array.items_ = static_cast<T*>(exactBlock(array.bytes_));
    array.size_ = size;
    return array;
  }

  Growing& operator=(Growing&& other) noexcept {
    std::swap(items_, other.items_);
    std::swap(size_, other.size_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }

  T* reserve(size_t extra) {
    if (const size_t wanted = (size_ + extra) * sizeof(T); wanted >= bytes_) [[unlikely]] {
      items_ = static_cast<T*>(growBlock(items_, bytes_, std::max({wanted + 1, bytes_ * 2, size_t{32}})));
    }
    return end();
  }

  void setEnd(const T* end) { size_ = end - items_; }
  void clear() { size_ = 0; }

  void assign(size_t size, T value) {
    clear();
    setEnd(std::fill_n(reserve(size), size, value));
  }

  void push(T item) {
    *reserve(1) = item;
    size_++;
  }

  void append(std::span<const T> items) { setEnd(std::copy(items.begin(), items.end(), reserve(items.size()))); }

  T* data() const { return items_; }
  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }
  size_t size() const { return size_; }
  T& operator[](size_t at) const { return items_[at]; }
  std::span<const T> view() const { return {items_, size_}; }

 private:
  T* items_ = nullptr;
  size_t size_ = 0, bytes_ = 0;
};

}  // namespace numen
