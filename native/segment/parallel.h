#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <system_error>
#include <vector>

namespace numen {

// Runs task(0) to task(count - 1) on up to `threads` threads, this one included, and rethrows a failure.
template <typename Task>
void runInParallel(size_t count, size_t threads, Task task) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < count; i = next++) task(i);
  };
  std::vector<std::future<void>> helpers;
  try {
    while (helpers.size() + 1 < std::min(threads, count)) helpers.push_back(std::async(std::launch::async, work));
  } catch (const std::system_error&) {
    // At the process's limit on threads, those that did start share the work.
  }
  work();
  for (auto& helper : helpers) helper.get();
}

}  // namespace numen
