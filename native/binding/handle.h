#pragma once

#include <napi.h>

#include <memory>
#include <stdexcept>

namespace numen {

// A native object as JavaScript holds it. Running jobs keep their own reference, so releasing one is always safe.
class Handle {
 public:
  // `heapSize` tells the garbage collector what an unreachable handle costs.
  template <typename T>
  static Napi::Value wrap(Napi::Env env, std::shared_ptr<T> object, size_t heapSize = 0) {
    const auto finalize = [](Napi::Env env, Handle* handle) { std::unique_ptr<Handle>(handle)->release(env); };
    auto external = Napi::External<Handle>::New(env, new Handle(std::move(object), &kTypeOf<T>, heapSize), finalize);
    if (heapSize > 0) Napi::MemoryManagement::AdjustExternalMemory(env, static_cast<int64_t>(heapSize));
    return external;
  }

  // Only the adapter in src/engine/native calls the addon, and it passes no External but these.
  static Handle& of(Napi::Value value) { return *value.As<Napi::External<Handle>>().Data(); }

  template <typename T>
  static std::shared_ptr<T> unwrap(Napi::Value value) {
    const Handle& handle = of(value);
    if (handle.type_ != &kTypeOf<T> || !handle.object_) throw std::invalid_argument("The handle is not usable");
    return std::static_pointer_cast<T>(handle.object_);
  }

  void release(Napi::Env env) {
    object_.reset();
    int64_t total = 0;
    if (heapSize_ > 0) napi_adjust_external_memory(env, -static_cast<int64_t>(heapSize_), &total);
    heapSize_ = 0;
  }

 private:
  // Its address stands for the type.
  template <typename T>
  static inline char kTypeOf = 0;

  Handle(std::shared_ptr<void> object, const char* type, size_t heapSize)
      : object_(std::move(object)), type_(type), heapSize_(heapSize) {}

  std::shared_ptr<void> object_;
  const char* type_;
  size_t heapSize_;
};

}  // namespace numen
