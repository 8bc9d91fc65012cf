// The addon's own threads. Node's pool has four for the whole process, and files, DNS and crypto all wait for those.
#pragma once

#include <napi.h>

#include <condition_variable>
#include <list>
#include <memory>
#include <thread>

#include "platform/thread_quota.h"

namespace numen {

class Job {
 public:
  virtual ~Job() = default;
  // On a thread of the pool.
  virtual void compute() noexcept = 0;
  // On the JavaScript thread, afterwards.
  virtual void settle(Napi::Env env) = 0;

  std::shared_ptr<ThreadQuota> quota;
};

// One for each JavaScript thread, since the addon may be unloaded when that ends. Threads start when they are needed,
// and end when they have been idle for a while.
class ThreadPool {
 public:
  static ThreadPool& of(Napi::Env env);

  // Jobs of one quota start in call order.
  void submit(Napi::Env env, std::unique_ptr<Job> job);

 private:
  using Threads = std::list<std::thread>;

  explicit ThreadPool(Napi::Env env);
  static void onComputed(napi_env env, napi_value, void* pool, void* job);

  // Both need the lock.
  void addThread();
  bool waitForJob(std::unique_lock<std::mutex>& lock);

  void enqueue(Job* job);
  void work(Threads::iterator self);
  void stop();

  napi_threadsafe_function results_ = nullptr;

  std::mutex mutex_;
  std::condition_variable hasJob_;
  std::deque<Job*> ready_;
  Threads threads_, ended_;
  // How many threads have no job.
  size_t available_ = 0;
  // How many jobs there are, at any stage. They keep the process alive.
  size_t unsettled_ = 0;
  bool stopping_ = false;
};

}  // namespace numen
