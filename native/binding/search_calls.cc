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

// The words come as one string: each is a digit for its reach, the word, and a space.
Napi::Value expand(const Napi::CallbackInfo& call) {
  const auto searcher = Handle::unwrap<Searcher>(call[0]);
  const std::string words = textOf(call[1]);
  std::vector<uint32_t> records;
  for (size_t start = 0, end = 0; (end = words.find(' ', start + 1)) != words.npos; start = end + 1) {
    searcher->expand(std::string_view(words).substr(start + 1, end - start - 1), words[start] - '0', records);
  }
  return toTypedArray<uint32_t>(call.Env(), records);
}

// Returns one string: each word and its number of documents, with a space after each.
Napi::Value listWords(const Napi::CallbackInfo& call) {
  const auto searcher = Handle::unwrap<Searcher>(call[0]);
  const Masks masks = masksOf(call[3], searcher->segments());
  std::string list;
  for (const auto& [word, documents] : searcher->listWords(textOf(call[1]), integerOf(call[2]), masks)) {
    list.append(word).append(" ").append(std::to_string(documents)).append(" ");
  }
  return Napi::String::New(call.Env(), list);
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

// The call holds the queries, the masks, the quota, the precision, the row size, the limit and the threads.
Napi::Value nearest(const Napi::CallbackInfo& call) {
  const auto searcher = Handle::unwrap<Searcher>(call[0]);
  const auto rows = itemsOf<uint8_t>(call[1]);
  const size_t threads = sizeOf(call[7]);
  VectorQueries queries{{rows.begin(), rows.end()}, integerOf(call[4]), sizeOf(call[5]), sizeOf(call[6])};
  auto compute = [searcher, threads, queries = std::move(queries), masks = masksOf(call[2], searcher->segments())] {
    std::vector<double> numbers;
    for (const auto& hits : searcher->nearest(queries, masks, threads)) appendHits(numbers, hits);
    return numbers;
  };
  return run(call[3], std::move(compute), toTypedArray<double>);
}

Napi::Value rank(const Napi::CallbackInfo& call) {
  const auto searcher = Handle::unwrap<Searcher>(call[0]);

  auto compute = [searcher, rankings = PlanReader(itemsOf<uint32_t>(call[1])).rankings(),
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
  define<expand>(exports, "expand");
  define<listWords>(exports, "listWords");
  define<wordsAt>(exports, "wordsAt");
  define<rank>(exports, "rank");
  define<nearest>(exports, "nearest");
  define<match>(exports, "match");
}

}  // namespace numen
