#include "binding/segment_lists.h"
#include "segment/build.h"

namespace numen {
namespace {

// Copies each string once, as UTF-8. Node writes U+FFFD for a lone surrogate.
TextBatch batchOf(Napi::Value strings, Napi::Value fieldNumbers, Napi::Value documentEnds) {
  const Napi::Env env = strings.Env();
  const auto fields = itemsOf<uint8_t>(fieldNumbers);
  const auto ends = itemsOf<uint32_t>(documentEnds);
  if (!ends.empty() && *std::max_element(ends.begin(), ends.end()) > fields.size()) {
    throw std::invalid_argument("A document ends past the last text");
  }
  TextBatch batch;
  batch.ends.assign(ends.begin(), ends.end());
  batch.texts.reserve(fields.size());
  for (uint32_t i = 0; i < fields.size(); i++) {
    const Napi::Value text = strings.As<Napi::Array>().Get(i);
    size_t units = 0, written = 0;
    if (napi_get_value_string_utf16(env, text, nullptr, 0, &units) != napi_ok) throw Napi::Error::New(env);
    const size_t room = units * 3 + 1;
    char* out = batch.bytes.reserve(room);
    if (napi_get_value_string_utf8(env, text, out, room, &written) != napi_ok) throw Napi::Error::New(env);
    batch.texts.push_back({static_cast<uint32_t>(batch.bytes.size() + written), fields[i]});
    out[written] = ' ';
    batch.bytes.setEnd(out + written + 1);
  }
  batch.bytes.setEnd(std::fill_n(batch.bytes.reserve(TextBatch::kPadding), TextBatch::kPadding, ' '));
  return batch;
}

Napi::Value wrapSegment(Napi::Env env, const std::shared_ptr<SegmentReader>& segment) {
  Napi::Object result = Napi::Object::New(env);
  result.Set("handle", Handle::wrap(env, segment, segment->pages().heapSize()));
  result.Set("byteLength", static_cast<double>(segment->pages().size()));
  result.Set("documentCount", segment->documentCount());
  result.Set("totalLength", segment->totalLength());
  return result;
}

Napi::Value createBuilder(const Napi::CallbackInfo& call) {
  return Handle::wrap(call.Env(), std::make_shared<SegmentBuilder>(*Handle::unwrap<Profile>(call[0])));
}

Napi::Value addBatch(const Napi::CallbackInfo& call) {
  const auto builder = Handle::unwrap<SegmentBuilder>(call[0]);
  auto analyse = [builder, batch = batchOf(call[1], call[2], call[3]), turn = builder->nextTurn()] {
    builder->add(turn, batch);
    return true;
  };
  return runLater(call.Env(), std::move(analyse), [](Napi::Env env, bool) { return env.Undefined(); });
}

Napi::Value finish(const Napi::CallbackInfo& call) {
  auto build = [builder = Handle::unwrap<SegmentBuilder>(call[0]), threads = sizeOf(call[1])] {
    return builder->finish(threads);
  };
  Handle::of(call[0]).release(call.Env());
  return runLater(call.Env(), std::move(build), wrapSegment);
}

Napi::Value buildSync(const Napi::CallbackInfo& call) {
  SegmentBuilder builder(*Handle::unwrap<Profile>(call[0]));
  builder.add(builder.nextTurn(), batchOf(call[1], call[2], call[3]));
  return wrapSegment(call.Env(), builder.finish(1));
}

Napi::Value merge(const Napi::CallbackInfo& call) {
  const Searcher::Segments segments = segmentsOf(call[1]);
  const Masks live = masksOf(call[2], segments);
  auto build = [profile = Handle::unwrap<Profile>(call[0]), segments, live, threads = sizeOf(call[3])] {
    std::vector<Run> runs;
    for (size_t i = 0; i < segments.size(); i++) {
      runs.push_back({segments[i].get(), 0, segments[i]->documentCount(), live.at(i)});
    }
    return buildSegment(*profile, runs, threads);
  };
  return runLater(call.Env(), std::move(build), wrapSegment);
}

Napi::Value open(const Napi::CallbackInfo& call) {
  const Kernels& kernels = *Handle::unwrap<Profile>(call[0])->kernels;
  auto pages = std::make_unique<Pages>(kernels, textOf(call[1]), sizeOf(call[2]), integerOf(call[3]));
  return wrapSegment(call.Env(), std::make_shared<SegmentReader>(std::move(pages)));
}

Napi::Value read(const Napi::CallbackInfo& call) {
  const auto segment = Handle::unwrap<SegmentReader>(call[0]);
  const size_t length = sizeOf(call[2]);
  return Napi::Buffer<uint8_t>::Copy(call.Env(), segment->pages().need(sizeOf(call[1]), length), length);
}

}  // namespace

void defineSegmentCalls(Napi::Object exports) {
  define<createBuilder>(exports, "createBuilder");
  define<addBatch>(exports, "addBatch");
  define<finish>(exports, "finish");
  define<buildSync>(exports, "buildSync");
  define<merge>(exports, "merge");
  define<open>(exports, "open");
  define<read>(exports, "read");
}

}  // namespace numen
