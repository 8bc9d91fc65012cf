#pragma once

#include <deque>
#include <functional>
#include <mutex>

namespace numen {

// Holds some work, such as the searches of one index, to a number of threads.
class ThreadQuota {
 public:
  // The quota that this thread works under, if any.
  static inline thread_local ThreadQuota* current = nullptr;

  explicit ThreadQuota(size_t threads) : free_(threads) {}

  // Takes a thread and calls `start`: now, or as threads are given back, in call order. It runs under the lock, which
  // keeps that order, so it must only hand the work over.
  void whenFree(std::function<void()> start) {
    const std::lock_guard lock(mutex_);
    if (free_ == 0) return waiting_.push_back(std::move(start));
    free_--;
    start();
  }

  bool tryTake() {
    const std::lock_guard lock(mutex_);
    if (free_ == 0) return false;
    free_--;
    return true;
  }

  void giveBack() {
    const std::lock_guard lock(mutex_);
    if (waiting_.empty()) return void(free_++);
    waiting_.front()();
    waiting_.pop_front();
  }

 private:
  std::mutex mutex_;
  size_t free_;
  std::deque<std::function<void()>> waiting_;
};

}  // namespace numen
