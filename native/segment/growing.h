#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <utility>

namespace numen {

// An array that grows at its end. Unlike a vector it does not clear new items, and a large one grows without a copy.
// Hot loops write through the pointer that `reserve` returns, and then call `setEnd`.
template <typename T>
class Growing {
 public:
  Growing() = default;
  explicit Growing(size_t size) { setEnd(reserve(size) + size); }

  T* reserve(size_t extra) {
    if (size_ + extra >= capacity_) {
      const size_t capacity = std::max({size_ + extra + 1, capacity_ * 2, size_t{16}});
      T* moved = static_cast<T*>(std::realloc(items_.get(), capacity * sizeof(T)));
      if (!moved) throw std::bad_alloc();
      (void)items_.release();
      items_.reset(moved);
      capacity_ = capacity;
    }
    return data() + size_;
  }

  void setEnd(const T* end) { size_ = end - data(); }
  void clear() { size_ = 0; }

  void push(T item) {
    *reserve(1) = item;
    size_++;
  }

  void append(std::span<const T> items) { setEnd(std::copy(items.begin(), items.end(), reserve(items.size()))); }

  T* data() const { return items_.get(); }
  size_t size() const { return size_; }
  T& operator[](size_t at) const { return data()[at]; }
  std::span<const T> view() const { return {data(), size_}; }

 private:
  struct Free {
    void operator()(T* items) const { std::free(items); }
  };

  std::unique_ptr<T, Free> items_;
  size_t size_ = 0, capacity_ = 0;
};

}  // namespace numen
