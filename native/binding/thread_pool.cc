#include "binding/thread_pool.h"

#include <algorithm>
#include <chrono>
#include <system_error>

namespace numen {
namespace {

constexpr std::chrono::seconds kIdleTime(10);

// More than the cores, so that the long loads of a few indexes leave threads for the searches of others.
size_t mostThreads() {
  static const size_t most = std::max(8u, 2 * std::thread::hardware_concurrency());
  return most;
}

}  // namespace

ThreadPool& ThreadPool::of(Napi::Env env) {
  if (!env.GetInstanceData<ThreadPool>()) env.SetInstanceData(new ThreadPool(env));
  return *env.GetInstanceData<ThreadPool>();
}

ThreadPool::ThreadPool(Napi::Env env) {
  const Napi::String name = Napi::String::New(env, "numen");
  if (napi_create_threadsafe_function(env, nullptr, nullptr, name, 0, 1, nullptr, nullptr, this, onComputed,
                                      &results_) != napi_ok) {
    throw Napi::Error::New(env);
  }
  napi_unref_threadsafe_function(env, results_);
  // Hooks run newest first, so the threads have ended before `results_` is closed.
  napi_add_env_cleanup_hook(env, [](void* pool) { static_cast<ThreadPool*>(pool)->stop(); }, this);
}

void ThreadPool::submit(Napi::Env env, std::unique_ptr<Job> job) {
  {
    // Here a process that can start no thread can still be told. One thread then lasts until every job is settled.
    const std::lock_guard lock(mutex_);
    if (threads_.empty()) addThread();
    if (unsettled_++ == 0) napi_ref_threadsafe_function(env, results_);
  }
  const auto quota = job->quota;
  quota->whenFree([this, waiting = job.release()] { enqueue(waiting); });
}

void ThreadPool::enqueue(Job* job) {
  const std::lock_guard lock(mutex_);
  ready_.push_back(job);
  try {
    if (ready_.size() > available_ && threads_.size() < mostThreads() && !stopping_) addThread();
  } catch (const std::system_error&) {
    // The job waits for a thread that is running already.
  }
  hasJob_.notify_one();
}

void ThreadPool::addThread() {
  for (; !ended_.empty(); ended_.pop_front()) ended_.front().join();
  Threads added(1);
  added.front() = std::thread(&ThreadPool::work, this, added.begin());
  threads_.splice(threads_.end(), added);
  available_++;
}

bool ThreadPool::waitForJob(std::unique_lock<std::mutex>& lock) {
  while (ready_.empty() && !stopping_) {
    const bool timedOut = hasJob_.wait_for(lock, kIdleTime) == std::cv_status::timeout;
    if (timedOut && ready_.empty() && (threads_.size() > 1 || unsettled_ == 0)) break;
  }
  return !ready_.empty();
}

void ThreadPool::work(Threads::iterator self) {
  std::unique_lock lock(mutex_);
  while (waitForJob(lock)) {
    Job* const job = ready_.front();
    ready_.pop_front();
    available_--;
    const bool isWanted = !stopping_;
    lock.unlock();
    ThreadQuota::current = job->quota.get();
    if (isWanted) job->compute();
    // Before the quota frees the next job, so that this thread takes it and no other is started.
    lock.lock();
    available_++;
    lock.unlock();
    job->quota->giveBack();
    if (napi_call_threadsafe_function(results_, job, napi_tsfn_nonblocking) != napi_ok) delete job;
    lock.lock();
  }
  available_--;
  if (!stopping_) ended_.splice(ended_.end(), threads_, self);
}

// Without `env`, the JavaScript thread is ending.
void ThreadPool::onComputed(napi_env env, napi_value, void* context, void* data) {
  const std::unique_ptr<Job> job(static_cast<Job*>(data));
  if (!env) return;
  ThreadPool& pool = *static_cast<ThreadPool*>(context);
  {
    const std::lock_guard lock(pool.mutex_);
    if (--pool.unsettled_ == 0) napi_unref_threadsafe_function(env, pool.results_);
  }
  try {
    job->settle(env);
  } catch (const Napi::Error&) {
    // A worker that is being terminated refuses every call, and nobody is left to wait for the promise.
  }
}

void ThreadPool::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  hasJob_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  for (std::thread& thread : ended_) thread.join();
}

}  // namespace numen
