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

void fillTemplates(Napi::String templates, Napi::Array strings, size_t longest, Growing<uint8_t>& text) {
  const Napi::Env env = templates.Env();
  const std::string pieces = templates.Utf8Value();
  const Growing<char16_t> units(longest + 1);
  text.clear();
  for (size_t at = 0, next = 0;; next++) {
    const size_t hole = std::min(pieces.find(static_cast<char>(kHole), at), pieces.size());
    text.append({reinterpret_cast<const uint8_t*>(pieces.data()) + at, hole - at});
    if (hole == pieces.size()) return;
    size_t length = 0;
    const Napi::Value string = strings.Get(static_cast<uint32_t>(next));
    if (napi_get_value_string_utf16(env, string, units.data(), units.size(), &length) != napi_ok)
      throw Napi::Error::New(env);
    appendJsonString({units.data(), length}, text);
    at = hole + 1;
  }
}

// The call holds the packer, the templates as lines, their strings, the length of the longest, and the quota.
Napi::Value pack(const Napi::CallbackInfo& call) {
  const auto packer = Handle::unwrap<RunPacker>(call[0]);
  if (packer->idle.empty()) packer->idle.push_back(std::make_shared<RunWriter>());
  const auto writer = std::move(packer->idle.back());
  packer->idle.pop_back();
  fillTemplates(call[1].As<Napi::String>(), call[2].As<Napi::Array>(), sizeOf(call[3]), writer->text);
  const auto convert = [packer, writer](Napi::Env env, std::span<const uint8_t> packed) {
    packer->idle.push_back(writer);
    return toTypedArray(env, packed);
  };
  return run(call[4], [writer] { return writer->pack(); }, convert);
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
