#include <cstring>

#include "binding/plan_reader.h"
#include "binding/segment_lists.h"

namespace numen {
namespace {

Napi::Value createSearcher(const Napi::CallbackInfo& call) {
  const Searcher::Segments segments = segmentsOf(call[1]);
  Masks live = masksOf(call[2].As<Napi::Array>(), segments);
  live.resize(segments.size());
  return Handle::wrap(call.Env(),
                      std::make_shared<Searcher>(*Handle::unwrap<Profile>(call[0]), segments, std::move(live)));
}

// Null stands for every field.
std::optional<FieldSet> fieldSetOf(Napi::Value value) {
  if (value.IsNull()) return {};
  FieldSet fields;
  for (const uint8_t field : itemsOf<uint8_t>(value)) fields.set(field);
  return fields;
}

Napi::Value createFactors(const Napi::CallbackInfo& call) {
  const auto given = itemsOf<float>(call[0]);
  auto factors = std::make_shared<Factors>(given.begin(), given.end());
  factors->resize(blockCount(static_cast<uint32_t>(given.size())) * kBlock);
  return Handle::wrap(call.Env(), factors, given.size_bytes());
}

// Returns one string, with a space after each word.
Napi::Value textsOf(const Napi::CallbackInfo& call) {
  const auto searcher = Handle::unwrap<Searcher>(call[0]);
  const auto places = itemsOf<uint32_t>(call[1]);
  std::string list;
  for (size_t at = 0; at + 1 < places.size(); at += 2)
    list.append(searcher->segments().at(places[at])->word(places[at + 1])).append(" ");
  return Napi::String::New(call.Env(), list);
}

Napi::Value hasName(const Napi::CallbackInfo& call) {
  const Matching matching = PlanReader(itemsOf<uint32_t>(call[1])).matching();
  const auto& names = std::get<TextCondition>(matching.condition).names;
  return Napi::Boolean::New(call.Env(), Handle::unwrap<Searcher>(call[0])->hasName(names, matching.fields));
}

SegmentRange rangeOf(const Napi::Value& first, const Napi::Value& end) { return {integerOf(first), integerOf(end)}; }

// The words come as one string: each is the character `0` plus its reach, the word, and a space. For each, the answer
// has the number of integers that follow, and its records.
Napi::Value expand(const Napi::CallbackInfo& call) {
  const auto searcher = Handle::unwrap<Searcher>(call[0]);
  const std::string words = textOf(call[1]);
  const auto fields = fieldSetOf(call[2]);
  const SegmentRange range = rangeOf(call[3], call[4]);
  std::vector<ReachedWord> reached;
  std::vector<size_t> counts;
  for (size_t start = 0, end = 0; (end = words.find(' ', start + 1)) != words.npos; start = end + 1) {
    const size_t before = reached.size();
    searcher->expand(std::string_view(words).substr(start + 1, end - start - 1), words[start] - '0', fields, range,
                     reached);
    counts.push_back(reached.size() - before);
  }
  constexpr size_t kRecordSize = sizeof(ReachedWord) / sizeof(uint32_t);
  static_assert(kRecordSize == 9, "A record must be as ExpansionAt lays it out");
  auto answer = Napi::Uint32Array::New(call.Env(), counts.size() + reached.size() * kRecordSize);
  uint32_t* to = answer.Data();
  const ReachedWord* from = reached.data();
  for (const size_t count : counts) {
    *to++ = static_cast<uint32_t>(count * kRecordSize);
    if (count > 0) std::memcpy(to, from, count * sizeof(ReachedWord));
    to += count * kRecordSize;
    from += count;
  }
  return answer;
}

// Each word and its number of documents, with a space after each.
std::string joinListed(const std::vector<ListedWord>& words) {
  std::string list;
  for (const auto& [word, documents] : words)
    list.append(word).append(" ").append(std::to_string(documents)).append(" ");
  return list;
}

Napi::Value listWords(const Napi::CallbackInfo& call) {
  const auto searcher = Handle::unwrap<Searcher>(call[0]);
  const Masks masks = masksOf(call[3], searcher->segments());
  return Napi::String::New(call.Env(), joinListed(searcher->listWords(textOf(call[1]), integerOf(call[2]), masks,
                                                                      fieldSetOf(call[4]), rangeOf(call[5], call[6]))));
}

// The call holds the prefix, the limit, the masks and the quota.
Napi::Value complete(const Napi::CallbackInfo& call) {
  const auto searcher = Handle::unwrap<Searcher>(call[0]);
  auto compute = [searcher, prefix = textOf(call[1]), limit = sizeOf(call[2]),
                  masks = masksOf(call[3], searcher->segments())] {
    return joinListed(searcher->complete(prefix, limit, masks));
  };
  return run(call[4], std::move(compute),
             [](Napi::Env env, const std::string& list) { return Napi::String::New(env, list); });
}

// Returns one string, with a space after each word.
Napi::Value wordsAt(const Napi::CallbackInfo& call) {
  std::string list;
  for (const auto word : Handle::unwrap<Searcher>(call[0])->wordsAt(sizeOf(call[1]), itemsOf<uint8_t>(call[2]))) {
    list.append(word).append(" ");
  }
  return Napi::String::New(call.Env(), list);
}

// Appends the number of hits, and then the address and score of each.
void appendHits(std::vector<double>& numbers, const std::vector<Hit>& hits) {
  numbers.push_back(static_cast<double>(hits.size()));
  for (const Hit& hit : hits) numbers.insert(numbers.end(), {static_cast<double>(hit.address), hit.score});
}

// The call holds the queries, the masks, the quota, the limit, the least score, the effort and the threads.
Napi::Value nearest(const Napi::CallbackInfo& call) {
  const auto searcher = Handle::unwrap<Searcher>(call[0]);
  const auto rows = itemsOf<uint8_t>(call[1]);
  const size_t threads = sizeOf(call[7]);
  VectorQueries queries{{rows.begin(), rows.end()},
                        sizeOf(call[4]),
                        call[5].As<Napi::Number>().FloatValue(),
                        call[6].As<Napi::Number>().DoubleValue()};
  auto compute = [searcher, threads, queries = std::move(queries), masks = masksOf(call[2], searcher->segments())] {
    std::vector<double> numbers;
    for (const auto& hits : searcher->nearest(queries, masks, threads)) appendHits(numbers, hits);
    return numbers;
  };
  return run(call[3], std::move(compute), toTypedArray<double>);
}

Napi::Value rank(const Napi::CallbackInfo& call) {
  const auto searcher = Handle::unwrap<Searcher>(call[0]);
  const auto handles = call[4].As<Napi::Array>();
  std::vector<std::shared_ptr<Factors>> factors;
  for (uint32_t i = 0; i < handles.Length(); i++) factors.push_back(Handle::unwrap<Factors>(handles.Get(i)));
  auto compute = [searcher, rankings = PlanReader(itemsOf<uint32_t>(call[1]), std::move(factors)).rankings(),
                  masks = masksOf(call[2], searcher->segments())] {
    std::vector<double> numbers;
    for (const Ranking& ranking : rankings) appendHits(numbers, searcher->rank(ranking, masks));
    return numbers;
  };
  return run(call[3], std::move(compute), toTypedArray<double>);
}

// Returns the bitmaps of all segments, each after its length.
Napi::Value match(const Napi::CallbackInfo& call) {
  const auto searcher = Handle::unwrap<Searcher>(call[0]);
  auto compute = [searcher, matching = PlanReader(itemsOf<uint32_t>(call[1])).matching(),
                  masks = masksOf(call[2], searcher->segments())] {
    std::vector<uint32_t> words;
    for (const Bitmap& bits : searcher->match(matching, masks)) {
      words.push_back(static_cast<uint32_t>(bits.size()));
      words.insert(words.end(), bits.begin(), bits.end());
    }
    return words;
  };
  return run(call[3], std::move(compute), toTypedArray<uint32_t>);
}

}  // namespace

void defineSearchCalls(Napi::Object exports) {
  define<createSearcher>(exports, "createSearcher");
  define<createFactors>(exports, "createFactors");
  define<textsOf>(exports, "textsOf");
  define<hasName>(exports, "hasName");
  define<expand>(exports, "expand");
  define<listWords>(exports, "listWords");
  define<complete>(exports, "complete");
  define<wordsAt>(exports, "wordsAt");
  define<rank>(exports, "rank");
  define<nearest>(exports, "nearest");
  define<match>(exports, "match");
}

}  // namespace numen
