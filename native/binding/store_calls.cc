#include <algorithm>
#include <utility>

#include "binding/calls.h"
#include "segment/reader.h"
#include "store/json_string.h"
#include "store/run.h"

namespace numen {
namespace {

// Only the JavaScript thread touches it.
struct RunPacker {
  std::vector<std::shared_ptr<RunWriter>> idle;
};

Napi::Value createPacker(const Napi::CallbackInfo& call) {
  return Handle::wrap(call.Env(), std::make_shared<RunPacker>());
}

// The call holds the packer, the templates as lines, their strings, the length of the longest, their scalars as a JSON
// array, and the quota.
void fillTemplates(const Napi::CallbackInfo& call, Growing<uint8_t>& text) {
  const Napi::Env env = call.Env();
  const std::string templates = textOf(call[1]), scalars = textOf(call[4]);
  const auto strings = call[2].As<Napi::Array>();
  const Growing<char16_t> units(sizeOf(call[3]) + 1);
  const auto append = [&](auto from, auto to) {
    text.append({reinterpret_cast<const uint8_t*>(std::to_address(from)), static_cast<size_t>(to - from)});
  };
  text.clear();
  uint32_t string = 0;
  // At the bracket or the comma before the next scalar.
  auto scalar = scalars.begin();
  for (auto at = templates.begin();; at++) {
    const auto hole = std::find_if(at, templates.end(), [](char byte) { return byte == kHole || byte == kScalarHole; });
    append(std::exchange(at, hole), hole);
    if (hole == templates.end()) return;
    if (*hole == kScalarHole) {
      if (scalars.end() - scalar < 2) throw std::invalid_argument("A hole has no value");
      const auto start = scalar + 1;
      scalar = std::find(start, scalars.end() - 1, ',');
      append(start, scalar);
      continue;
    }
    size_t length = 0;
    if (napi_get_value_string_utf16(env, strings.Get(string++), units.data(), units.size(), &length) != napi_ok)
      throw Napi::Error::New(env);
    appendJsonString({units.data(), length}, text);
  }
}

Napi::Value pack(const Napi::CallbackInfo& call) {
  const auto packer = Handle::unwrap<RunPacker>(call[0]);
  if (packer->idle.empty()) packer->idle.push_back(std::make_shared<RunWriter>());
  const auto writer = std::move(packer->idle.back());
  packer->idle.pop_back();
  fillTemplates(call, writer->text);
  const auto convert = [packer, writer](Napi::Env env, std::span<const uint8_t> packed) {
    packer->idle.push_back(writer);
    return toTypedArray(env, packed);
  };
  return run(call[5], [writer] { return writer->pack(); }, convert);
}

Napi::Value toText(Napi::Env env, const std::string& text) { return Napi::String::New(env, text); }

// Both calls hold a run (its bytes or its segment, its start and its length), its first document and their number.
Napi::Value unpackSync(const Napi::CallbackInfo& call) {
  const RunReader reader = call[0].IsTypedArray() ? RunReader(itemsOf<uint8_t>(call[0]))
                                                  : RunReader(Handle::unwrap<SegmentReader>(call[0])->pages(),
                                                              sizeOf(call[1]), sizeOf(call[2]));
  const auto extent = reader.extentOf(integerOf(call[3]), integerOf(call[4]));
  if (extent.end - extent.start > sizeOf(call[5])) return call.Env().Undefined();
  return toText(call.Env(), reader.read(extent));
}

Napi::Value unpack(const Napi::CallbackInfo& call) {
  // The job must not depend on JavaScript's memory.
  Growing<uint8_t> copy;
  std::shared_ptr<SegmentReader> segment;
  if (call[0].IsTypedArray()) {
    copy.append(itemsOf<uint8_t>(call[0]));
  } else {
    segment = Handle::unwrap<SegmentReader>(call[0]);
  }
  auto decode = [copy = std::move(copy), segment, start = sizeOf(call[1]), length = sizeOf(call[2]),
                 first = integerOf(call[3]), count = integerOf(call[4])] {
    const RunReader reader = segment ? RunReader(segment->pages(), start, length) : RunReader(copy.view());
    return reader.read(reader.extentOf(first, count));
  };
  return run(call[5], std::move(decode), toText);
}

}  // namespace

void defineStoreCalls(Napi::Object exports) {
  define<createPacker>(exports, "createPacker");
  define<pack>(exports, "pack");
  define<unpackSync>(exports, "unpackSync");
  define<unpack>(exports, "unpack");
}

}  // namespace numen
