#include "binding/plan_reader.h"
#include "binding/segment_lists.h"
#include "store/hit_reader.h"

namespace numen {
namespace {

// A page's text stops here, since parsing it cannot pause.
constexpr size_t kMostPageBytes = 1 << 18;

// A searcher, and for each segment where its records lie.
struct OpenSearcher : Searcher {
  using Searcher::Searcher;

  std::vector<std::shared_ptr<RecordPlaces>> records;
};

std::shared_ptr<OpenSearcher> searcherOf(const Napi::CallbackInfo& call) {
  return Handle::unwrap<OpenSearcher>(call[0]);
}

// The call holds where the ids start, their length, four integers for each run, and the bytes of each run or null.
Napi::Value createRecords(const Napi::CallbackInfo& call) {
  auto places = std::make_shared<RecordPlaces>(RecordPlaces{integerOf(call[0]), integerOf(call[1]), {}});
  const auto numbers = itemsOf<uint32_t>(call[2]);
  for (uint32_t at = 0; at + 4 <= numbers.size(); at += 4) {
    RecordPlaces::Run run{numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3], nullptr};
    if (const Napi::Value bytes = call[3].As<Napi::Array>().Get(at / 4); !bytes.IsNull()) {
      run.bytes = itemsOf<uint8_t>(bytes).data();
      run.byteLength = static_cast<uint32_t>(itemsOf<uint8_t>(bytes).size());
    }
    places->runs.push_back(run);
  }
  return Handle::wrap(call.Env(), places);
}

// The call holds the profile, the segments, their live documents, their records, the word lists, and the positions of
// each list's segments.
Napi::Value createSearcher(const Napi::CallbackInfo& call) {
  const Segments segments = segmentsOf(call[1]);
  Masks live = masksOf(call[2].As<Napi::Array>(), segments);
  std::vector<ListedSegments> lists;
  for (auto& list : segmentsOf(call[4])) {
    const auto positions = itemsOf<uint32_t>(call[5].As<Napi::Array>().Get(static_cast<uint32_t>(lists.size())));
    lists.push_back({std::move(list), {positions.begin(), positions.end()}});
  }
  auto searcher =
      std::make_shared<OpenSearcher>(*Handle::unwrap<Profile>(call[0]), segments, std::move(live), std::move(lists));
  for (uint32_t at = 0; at < segments.size(); at++)
    searcher->records.push_back(Handle::unwrap<RecordPlaces>(call[3].As<Napi::Array>().Get(at)));
  return Handle::wrap(call.Env(), searcher);
}

Napi::Value createFactors(const Napi::CallbackInfo& call) {
  const auto given = itemsOf<float>(call[0]);
  auto factors =
      std::make_shared<Factors>(Factors{{given.begin(), given.end()}, given.empty() ? 1 : std::ranges::max(given)});
  factors->byDocument.resize(blockCount(static_cast<uint32_t>(given.size())) * kBlock);
  return Handle::wrap(call.Env(), factors, given.size_bytes());
}

// Where the numbers fit in `room`, they go there, and only the text is returned. That spares making an array.
Napi::Value answerOf(Napi::Env env, const Answer& answer, std::span<const uint32_t> room) {
  const auto text = Napi::String::New(env, answer.text);
  if (answer.numbers.size() <= room.size() && !room.empty()) {
    std::ranges::copy(answer.numbers, const_cast<uint32_t*>(room.data()));
    return text;
  }
  auto both = Napi::Object::New(env);
  both.Set("numbers", toTypedArray<uint32_t>(env, answer.numbers));
  both.Set("text", text);
  return both;
}

// These calls hold the searcher, the plan, the masks and the quota. With no quota, the answer may replace the plan.
std::span<const uint32_t> roomOf(const Napi::CallbackInfo& call, std::span<const uint32_t> plan) {
  return call[3].IsNull() ? plan : plan.first(0);
}

// The call also holds how many words it may read. Past that, it returns undefined.
Napi::Value lookUp(const Napi::CallbackInfo& call) {
  const auto searcher = searcherOf(call);
  const auto plan = itemsOf<uint32_t>(call[1]);
  auto compute = [searcher, questions = PlanReader(plan).questions(), masks = masksOf(call[2], searcher->segments()),
                  most = sizeOf(call[4])]() -> std::optional<Answer> {
    try {
      return searcher->lookUp(questions, masks, Allowance(most));
    } catch (const Allowance::Spent&) {
      return {};
    }
  };
  return run(call[3], std::move(compute),
             [room = roomOf(call, plan)](Napi::Env env, const std::optional<Answer>& answer) {
               return answer ? answerOf(env, *answer, room) : env.Undefined();
             });
}

// Returns one string, with a space after each word.
Napi::Value textsOf(const Napi::CallbackInfo& call) {
  const auto searcher = searcherOf(call);
  std::string list;
  for (const uint32_t id : itemsOf<uint32_t>(call[1])) list.append(searcher->vocabulary().textOf(id)).append(" ");
  return Napi::String::New(call.Env(), list);
}

// Each word and its number of documents, with a space after each.
std::string joinListed(const std::vector<ListedWord>& words) {
  std::string list;
  for (const auto& [word, documents] : words)
    list.append(word).append(" ").append(std::to_string(documents)).append(" ");
  return list;
}

// The call holds the prefix, the limit, the masks and the quota.
Napi::Value complete(const Napi::CallbackInfo& call) {
  const auto searcher = searcherOf(call);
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
  for (const auto word : searcherOf(call)->wordsAt(sizeOf(call[1]), itemsOf<uint8_t>(call[2]))) {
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
  const auto searcher = searcherOf(call);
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

struct RankedPage {
  std::vector<Hit> hits;
  uint32_t readFrom;
};

// For each page, its number of hits, and the address and the bits of the score of each. The text is a JSON array with
// the id and the document of each hit that is to be read. Runs in memory are JavaScript's, so this stays on its thread.
Answer finish(const OpenSearcher& searcher, std::span<const RankedPage> pages) {
  Answer answer{{}, "["};
  std::vector<HitPlace> places;
  for (const auto& [hits, readFrom] : pages) {
    answer.numbers.reserve(answer.numbers.size() + 1 + 2 * hits.size());
    answer.numbers.push_back(static_cast<uint32_t>(hits.size()));
    for (size_t at = 0; at < hits.size(); at++) {
      const auto address = static_cast<uint32_t>(hits[at].address);
      answer.numbers.insert(answer.numbers.end(), {address, std::bit_cast<uint32_t>(hits[at].score)});
      const SegmentReader& segment = *searcher.segments()[address / kSegmentCapacity];
      const RecordPlaces& records = *searcher.records[address / kSegmentCapacity];
      if (at >= readFrom)
        places.push_back({segment.pages(), records, segment.documentCount(), address % kSegmentCapacity});
    }
  }
  answer.text.reserve(places.size() * 512);
  appendRecords(places, kMostPageBytes, answer.text);
  if (!places.empty()) answer.text.pop_back();
  answer.text.push_back(']');
  return answer;
}

// The call also holds the factors, if there are any.
Napi::Value rank(const Napi::CallbackInfo& call) {
  const auto searcher = searcherOf(call);
  const auto plan = itemsOf<uint32_t>(call[1]);
  std::vector<std::shared_ptr<Factors>> factors;
  for (uint32_t i = 0; !call[4].IsNull() && i < call[4].As<Napi::Array>().Length(); i++)
    factors.push_back(Handle::unwrap<Factors>(call[4].As<Napi::Array>().Get(i)));
  auto compute = [searcher, requests = PlanReader(plan, std::move(factors)).pages(),
                  masks = masksOf(call[2], searcher->segments())] {
    std::vector<RankedPage> pages;
    for (const auto& [readFrom, ranking] : requests) pages.push_back({searcher->rank(ranking, masks), readFrom});
    return pages;
  };
  return run(call[3], std::move(compute), [searcher, room = roomOf(call, plan)](Napi::Env env, const auto& pages) {
    return answerOf(env, finish(*searcher, pages), room);
  });
}

Napi::Value firstMet(const Napi::CallbackInfo& call) {
  const auto searcher = searcherOf(call);
  auto compute = [searcher, matching = PlanReader(itemsOf<uint32_t>(call[1])).matching(),
                  masks = masksOf(call[2], searcher->segments())] { return searcher->firstMet(matching, masks); };
  return run(call[3], std::move(compute),
             [](Napi::Env env, size_t first) { return Napi::Number::New(env, static_cast<double>(first)); });
}

// Returns the bitmaps of all segments, each after its length.
Napi::Value match(const Napi::CallbackInfo& call) {
  const auto searcher = searcherOf(call);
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
  define<createRecords>(exports, "createRecords");
  define<lookUp>(exports, "lookUp");
  define<firstMet>(exports, "firstMet");
  define<complete>(exports, "complete");
  define<wordsAt>(exports, "wordsAt");
  define<rank>(exports, "rank");
  define<nearest>(exports, "nearest");
  define<match>(exports, "match");
}

}  // namespace numen
