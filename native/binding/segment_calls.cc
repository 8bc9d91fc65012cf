#include "analysis/utf8.h"
#include "binding/segment_lists.h"
#include "segment/build.h"
#include "words/list_writer.h"

namespace numen {
namespace {

// Copies each string once. The call holds the texts, the length of the longest, their fields, and the ends and vectors
// of the documents.
TextBatch batchOf(SegmentBuilder& builder, const Napi::CallbackInfo& call) {
  const Napi::Env env = call.Env();
  const auto fields = itemsOf<uint8_t>(call[3]);
  const auto ends = itemsOf<uint32_t>(call[4]);
  if (!ends.empty() && *std::max_element(ends.begin(), ends.end()) > fields.size()) {
    throw std::invalid_argument("A document ends past the last text");
  }
  TextBatch batch = builder.newBatch();
  batch.ends.assign(ends.begin(), ends.end());
  const auto rows = call[5].As<Napi::Array>();
  const uint32_t rowCount = rows.Length();
  if (rowCount != 0 && rowCount != ends.size()) throw std::invalid_argument("A document has no vector");
  batch.vectors.offsets.push_back(0);
  for (uint32_t i = 0; i < rowCount; i++) {
    batch.vectors.bytes.append(itemsOf<uint8_t>(rows.Get(i)));
    batch.vectors.offsets.push_back(static_cast<uint32_t>(batch.vectors.bytes.size()));
  }
  batch.texts.reserve(fields.size());
  const auto strings = call[1].As<Napi::Array>();
  // By way of UTF-16, which Node copies several times faster than it writes UTF-8 for text that is not all ASCII.
  const Growing<char16_t> units(sizeOf(call[2]) + 1);
  for (uint32_t i = 0; i < fields.size(); i++) {
    size_t length = 0;
    if (napi_get_value_string_utf16(env, strings.Get(i), units.data(), units.size(), &length) != napi_ok)
      throw Napi::Error::New(env);
    char* end = writeUtf8({units.data(), length}, batch.bytes.reserve(length * 3 + 1));
    batch.texts.push_back({static_cast<uint32_t>(end - batch.bytes.data()), fields[i]});
    *end++ = ' ';
    batch.bytes.setEnd(end);
  }
  std::fill_n(batch.bytes.reserve(Pieces::kPadding), Pieces::kPadding, ' ');
  return batch;
}

Napi::Value wrapSegment(Napi::Env env, const std::shared_ptr<SegmentReader>& segment) {
  Napi::Object result = Napi::Object::New(env);
  result.Set("handle", Handle::wrap(env, segment, segment->pages().heapSize()));
  result.Set("byteLength", static_cast<double>(segment->pages().size()));
  result.Set("documentCount", segment->documentCount());
  result.Set("wordBytes", segment->hasWordPostings() ? segment->sizeOf(Section::kWordBytes) : 0);
  result.Set("totalLength", segment->totalLength());
  return result;
}

Napi::Value createBuilder(const Napi::CallbackInfo& call) {
  return Handle::wrap(call.Env(), std::make_shared<SegmentBuilder>(*Handle::unwrap<Profile>(call[0]), sizeOf(call[1])));
}

Napi::Value addBatch(const Napi::CallbackInfo& call) {
  const auto builder = Handle::unwrap<SegmentBuilder>(call[0]);
  auto analyse = [builder, batch = batchOf(*builder, call), turn = builder->nextTurn()]() mutable {
    builder->add(turn, std::move(batch));
    return true;
  };
  try {
    return run(call[6], std::move(analyse), [](Napi::Env env, bool) { return env.Undefined(); });
  } catch (...) {
    builder->fail(std::current_exception());
    throw;
  }
}

Napi::Value finish(const Napi::CallbackInfo& call) {
  auto build = [builder = Handle::unwrap<SegmentBuilder>(call[0])] { return builder->finish(); };
  return run(call[1], std::move(build), wrapSegment);
}

Napi::Value buildSync(const Napi::CallbackInfo& call) {
  SegmentBuilder builder(*Handle::unwrap<Profile>(call[0]), 1);
  builder.add(builder.nextTurn(), batchOf(builder, call));
  return wrapSegment(call.Env(), builder.finish());
}

Napi::Value merge(const Napi::CallbackInfo& call) {
  const Segments segments = segmentsOf(call[1]);
  const Masks live = masksOf(call[2], segments);
  auto build = [profile = Handle::unwrap<Profile>(call[0]), segments, live, threads = sizeOf(call[3])] {
    Corpus corpus;
    for (size_t i = 0; i < segments.size(); i++) corpus.add(*segments[i], i, segments[i]->documentCount(), live.at(i));
    return buildSegment(*profile, corpus, threads);
  };
  return run(call[4], std::move(build), wrapSegment);
}

Napi::Value listWords(const Napi::CallbackInfo& call) {
  auto write = [profile = Handle::unwrap<Profile>(call[0]), segments = segmentsOf(call[1]), threads = sizeOf(call[2])] {
    return writeWordList(*profile, segments, threads);
  };
  return run(call[3], std::move(write), wrapSegment);
}

Napi::Value open(const Napi::CallbackInfo& call) {
  const Kernels& kernels = *Handle::unwrap<Profile>(call[0])->kernels;
  auto pages = std::make_unique<Pages>(kernels, textOf(call[1]), sizeOf(call[2]), integerOf(call[3]));
  return wrapSegment(call.Env(), std::make_shared<SegmentReader>(kernels, std::move(pages)));
}

using Room = Growing<uint8_t>;

Napi::Value createRoom(const Napi::CallbackInfo& call) {
  return Handle::wrap(call.Env(), std::make_shared<Room>(Room::exactly(sizeOf(call[0]))));
}

Napi::Value fillRoom(const Napi::CallbackInfo& call) {
  const auto room = Handle::unwrap<Room>(call[0]);
  const size_t offset = sizeOf(call[1]);
  const auto bytes = itemsOf<uint8_t>(call[2]);
  if (offset > room->size() || bytes.size() > room->size() - offset)
    throw std::invalid_argument("The room is too small");
  std::copy(bytes.begin(), bytes.end(), room->data() + offset);
  return call.Env().Undefined();
}

Napi::Value load(const Napi::CallbackInfo& call) {
  auto pages = std::make_unique<Pages>(std::move(*Handle::unwrap<Room>(call[1])));
  return wrapSegment(call.Env(),
                     std::make_shared<SegmentReader>(*Handle::unwrap<Profile>(call[0])->kernels, std::move(pages)));
}

Napi::Value read(const Napi::CallbackInfo& call) {
  const auto segment = Handle::unwrap<SegmentReader>(call[0]);
  const auto target = itemsOf<uint8_t>(call[2]);
  std::copy_n(segment->pages().need(sizeOf(call[1]), target.size()), target.size(),
              const_cast<uint8_t*>(target.data()));
  return call.Env().Undefined();
}

}  // namespace

void defineSegmentCalls(Napi::Object exports) {
  define<createBuilder>(exports, "createBuilder");
  define<addBatch>(exports, "addBatch");
  define<finish>(exports, "finish");
  define<buildSync>(exports, "buildSync");
  define<merge>(exports, "merge");
  define<listWords>(exports, "listWords");
  define<open>(exports, "open");
  define<createRoom>(exports, "createRoom");
  define<fillRoom>(exports, "fillRoom");
  define<load>(exports, "load");
  define<read>(exports, "read");
}

}  // namespace numen
