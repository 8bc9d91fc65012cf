#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <memory>
#include <system_error>
#include <vector>

#include "platform/thread_quota.h"

namespace numen {

// Runs task(0) to task(count - 1) on up to `threads` threads, this one included, and rethrows a failure. Helpers count
// against the quota of this thread.
template <typename Task>
void runInParallel(size_t count, size_t threads, Task task) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < count; i = next++) task(i);
  };
  using Loan = std::unique_ptr<ThreadQuota, decltype([](ThreadQuota* lender) { lender->giveBack(); })>;
  ThreadQuota* const quota = ThreadQuota::current;
  std::vector<std::future<void>> helpers;
  try {
    while (helpers.size() + 1 < std::min(threads, count) && (!quota || quota->tryTake())) {
      helpers.push_back(std::async(std::launch::async, [&](Loan) { work(); }, Loan(quota)));
    }
  } catch (const std::system_error&) {
    // At the process's limit on threads, those that did start share the work.
  }
  work();
  for (auto& helper : helpers) helper.get();
}

}  // namespace numen
