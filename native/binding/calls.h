// Every call copies in, computes, and converts out. Only the middle step may leave the JavaScript thread.
#pragma once

#include <napi.h>

#include <optional>
#include <span>

#include "binding/handle.h"
#include "binding/thread_pool.h"
#include "platform/error.h"

namespace numen {

inline Napi::Error toJavaScript(Napi::Env env, std::exception_ptr failure) {
  const auto make = [&](const char* code, const char* message) {
    Napi::Error error = Napi::Error::New(env, message);
    error.Set("code", code);
    return error;
  };
  try {
    std::rethrow_exception(failure);
  } catch (const Napi::Error& error) {
    return error;
  } catch (const Error& error) {
    return make(error.code, error.what());
  } catch (const std::bad_alloc&) {
    return make("LIMIT_EXCEEDED", "The native engine ran out of memory");
  } catch (const std::exception& error) {
    return make("BACKEND_ERROR", error.what());
  }
}

template <Napi::Value (*Call)(const Napi::CallbackInfo&)>
void define(Napi::Object exports, const char* name) {
  const auto guarded = [](const Napi::CallbackInfo& call) {
    try {
      return Call(call);
    } catch (...) {
      throw toJavaScript(call.Env(), std::current_exception());
    }
  };
  exports.Set(name, Napi::Function::New(exports.Env(), guarded, name));
}

template <typename Compute, typename Convert>
class PromisedJob final : public Job {
 public:
  PromisedJob(Napi::Env env, Compute compute, Convert convert)
      : deferred_(env), compute_(std::move(compute)), convert_(std::move(convert)) {}

  Napi::Promise promise() const { return deferred_.Promise(); }

  void compute() noexcept override {
    try {
      result_.emplace((*compute_)());
    } catch (...) {
      failure_ = std::current_exception();
    }
    // Large inputs are freed here, off the event loop.
    compute_.reset();
  }

  void settle(Napi::Env env) override {
    try {
      if (failure_) std::rethrow_exception(failure_);
      deferred_.Resolve(convert_(env, *result_));
    } catch (...) {
      deferred_.Reject(toJavaScript(env, std::current_exception()).Value());
    }
  }

 private:
  Napi::Promise::Deferred deferred_;
  std::optional<Compute> compute_;
  Convert convert_;
  std::optional<std::invoke_result_t<Compute>> result_;
  std::exception_ptr failure_;
};

// Given the handle of a ThreadQuota, computes on a thread under it and returns a promise. Given null, computes at once.
template <typename Compute, typename Convert>
Napi::Value run(Napi::Value quota, Compute compute, Convert convert) {
  const Napi::Env env = quota.Env();
  if (quota.IsNull()) return convert(env, compute());
  auto job = std::make_unique<PromisedJob<Compute, Convert>>(env, std::move(compute), std::move(convert));
  job->quota = Handle::unwrap<ThreadQuota>(quota);
  const Napi::Promise promise = job->promise();
  ThreadPool::of(env).submit(env, std::move(job));
  return promise;
}

template <typename T>
std::span<const T> itemsOf(Napi::Value value) {
  const Napi::TypedArrayOf<T> array(value.Env(), value);
  if (array.ElementSize() != sizeof(T)) throw std::invalid_argument("The typed array is of another type");
  return {array.Data(), array.ElementLength()};
}

template <typename T>
Napi::Value toTypedArray(Napi::Env env, std::span<const T> items) {
  auto array = Napi::TypedArrayOf<T>::New(env, items.size());
  std::copy(items.begin(), items.end(), array.Data());
  return array;
}

inline uint32_t integerOf(Napi::Value value) { return value.As<Napi::Number>().Uint32Value(); }
inline size_t sizeOf(Napi::Value value) { return static_cast<size_t>(value.As<Napi::Number>().Int64Value()); }
inline std::string textOf(Napi::Value value) { return value.As<Napi::String>().Utf8Value(); }

void defineModelCalls(Napi::Object exports);
void defineSegmentCalls(Napi::Object exports);
void defineSearchCalls(Napi::Object exports);
void defineStoreCalls(Napi::Object exports);

}  // namespace numen
