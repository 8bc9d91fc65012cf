#include "analysis/grams.h"
#include "binding/calls.h"
#include "binding/handle.h"

namespace numen {
namespace {

Napi::Value kernels(const Napi::CallbackInfo& call) {
  Napi::Array names = Napi::Array::New(call.Env());
  for (const Kernels* table : supportedKernels()) names.Set(names.Length(), table->name);
  return names;
}

const Kernels& kernelsNamed(const std::string& name) {
  for (const Kernels* table : supportedKernels()) {
    if (name == table->name) return *table;
  }
  throw Error("ENGINE_UNAVAILABLE", "This CPU cannot run the kernel " + name);
}

Napi::Value createProfile(const Napi::CallbackInfo& call) {
  const Kernels& table = kernelsNamed(textOf(call[0]));
  const bool isPaper = textOf(call[1]) == "paper";
  auto profile = std::make_shared<Profile>(Profile{
      .kernels = &table,
      .analyser = {isPaper ? Analyser::Name::kPaper : Analyser::Name::kText, integerOf(call[2])},
      .features = isPaper ? Profile::Features::kGrams : Profile::Features::kWords,
      .crc = textOf(call[3]) == "crc32" ? table.crc32 : table.crc32c,
      .dimension = sizeOf(call[4]),
      .ngrams = {},
      .vectors = {sizeOf(call[6]), integerOf(call[7]), call[8].As<Napi::Boolean>().Value()},
  });
  const auto ngrams = itemsOf<uint32_t>(call[5]);
  for (size_t at = 0; at + 1 < ngrams.size(); at += 2) profile->ngrams.push_back({ngrams[at], ngrams[at + 1]});
  return Handle::wrap(call.Env(), profile);
}

Napi::Value kernelOf(const Napi::CallbackInfo& call) {
  return Napi::String::New(call.Env(), Handle::unwrap<Profile>(call[0])->kernels->name);
}

Napi::Value checksum(const Napi::CallbackInfo& call) {
  const auto bytes = itemsOf<uint8_t>(call[1]);
  return Napi::Number::New(call.Env(), Handle::unwrap<Profile>(call[0])->kernels->crc32c(bytes.data(), bytes.size()));
}

// Returns the features and then their counts, in one array.
Napi::Value features(const Napi::CallbackInfo& call) {
  FeatureCounts found = countFeatures(*Handle::unwrap<Profile>(call[0]), textOf(call[1]));
  found.features.insert(found.features.end(), found.counts.begin(), found.counts.end());
  return toTypedArray<uint32_t>(call.Env(), found.features);
}

Napi::Value createQuota(const Napi::CallbackInfo& call) {
  return Handle::wrap(call.Env(), std::make_shared<ThreadQuota>(std::max<size_t>(1, sizeOf(call[0]))));
}

Napi::Value release(const Napi::CallbackInfo& call) {
  Handle::of(call[0]).release(call.Env());
  return call.Env().Undefined();
}

Napi::Object initialise(Napi::Env, Napi::Object exports) {
  define<kernels>(exports, "kernels");
  define<createProfile>(exports, "createProfile");
  define<kernelOf>(exports, "kernelOf");
  define<checksum>(exports, "checksum");
  define<features>(exports, "features");
  define<createQuota>(exports, "createQuota");
  define<release>(exports, "release");
  defineModelCalls(exports);
  defineSegmentCalls(exports);
  defineSearchCalls(exports);
  defineStoreCalls(exports);
  return exports;
}

}  // namespace

NODE_API_MODULE(numen, initialise)

}  // namespace numen
