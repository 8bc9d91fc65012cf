#include "analysis/profile.h"
#include "binding/calls.h"
#include "vectors/word_model.h"

namespace numen {
namespace {

template <typename T>
std::vector<T> vectorOf(Napi::Value value) {
  const auto items = itemsOf<T>(value);
  return {items.begin(), items.end()};
}

Napi::Value setModel(const Napi::CallbackInfo& call) {
  Handle::unwrap<Profile>(call[0])->model = std::make_shared<WordModel>(
      WordModel{vectorOf<uint32_t>(call[1]), vectorOf<uint8_t>(call[2]), vectorOf<uint32_t>(call[3]),
                vectorOf<float>(call[4]), vectorOf<int8_t>(call[5]), vectorOf<float>(call[6])});
  return call.Env().Undefined();
}

// It works in the caller's arrays, and so on the caller's thread.
Napi::Value sumRows(const Napi::CallbackInfo& call) {
  const Kernels& kernels = *Handle::unwrap<Profile>(call[0])->kernels;
  const auto table = itemsOf<float>(call[1]), weights = itemsOf<float>(call[5]), sums = itemsOf<float>(call[6]);
  const auto starts = itemsOf<uint32_t>(call[3]), rows = itemsOf<uint32_t>(call[4]);
  const size_t width = sizeOf(call[2]), end = sizeOf(call[8]);
  const auto require = [](bool holds) {
    if (!holds) throw std::invalid_argument("A sum of rows is out of range");
  };
  require(width > 0 && width % kRowStep == 0 && end < starts.size() && end <= sums.size() / width);
  for (size_t sum = sizeOf(call[7]); sum < end; sum++) {
    require(starts[sum] <= starts[sum + 1] && starts[sum + 1] <= std::min(rows.size(), weights.size()));
    const auto own = rows.subspan(starts[sum], starts[sum + 1] - starts[sum]);
    uint32_t last = 0;
    for (const uint32_t row : own) last = std::max(last, row);
    require(last < table.size() / width);
    kernels.sumFloatRows(
        {table.data(), width, own, weights.data() + starts[sum], const_cast<float*>(&sums[sum * width])});
  }
  return call.Env().Undefined();
}

}  // namespace

void defineModelCalls(Napi::Object exports) {
  define<setModel>(exports, "setModel");
  define<sumRows>(exports, "sumRows");
}

}  // namespace numen
