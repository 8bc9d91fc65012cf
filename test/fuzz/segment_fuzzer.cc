// Reads any bytes as a segment, and as a run of stored documents, with no checksums in the way. An Error is a fine
// answer; a crash is not.
#include "platform/error.h"
#include "search/searcher.h"
#include "segment/build.h"
#include "store/run.h"

namespace numen {
namespace {

template <typename Action>
void attempt(Action action) {
  try {
    action();
  } catch (const Error&) {
  }
}

constexpr SegmentRange kTheSegment{0, 1};

MatchedWords wordsOf(const Searcher& searcher, std::string_view word) {
  std::vector<ReachedWord> reached;
  searcher.expand(word, Reach::kCompletions | Reach::kMisspelt, FieldSet(1), kTheSegment, reached);
  reached.clear();
  searcher.expand(word, word.size() < 4 ? Reach::kRuns : Reach::kCompletions | Reach::kInside | Reach::kForms, {},
                  kTheSegment, reached);
  MatchedWords matched;
  for (const ReachedWord& found : reached)
    matched.push_back({0, found.ordinal, kFullSimilarity, found.documents, found.words});
  return matched;
}

void search(const Searcher& searcher, const Masks& masks) {
  const std::vector<FieldWeight> fields{{0, 2}, {1, 1}};
  const PaperQuery features{{1, 0.5}, {7, 0.5}, {20, 0.5}, {41, 0.5}};
  attempt([&] { searcher.rank({features, fields, 3, {}}, masks); });
  attempt([&] { searcher.match({features, fields}, masks); });
  attempt([&] {
    const MatchedWords the = wordsOf(searcher, "the"), light = wordsOf(searcher, "light");
    const MatchedWords house = wordsOf(searcher, "house");
    const std::vector<NameKey> names{{"the lihgt", true, 6, 2, 1, 1, 1, 0.1}};
    const std::vector<Term> terms{
        {the, 0.01, 0, 0, 0, 2, false, false}, {light, 2, 1, 1, 1, 2, true, false}, {house, 2, 1, 1, 1, 3, true, true}};
    searcher.rank({TextQuery{terms, names, 1}, fields, 3, {}}, masks);
    searcher.match({TextCondition{{{{the, light}, {house}}}, names, {{the}}, {{light, house}}}, fields}, masks);
  });
  for (uint32_t nearness = Nearness::kOneEdit; nearness <= Nearness::kSound; nearness++) {
    for (const char* word : {"lihgthouse", "hou"})
      attempt([&] { searcher.listWords(word, nearness, masks, {}, kTheSegment); });
  }
  attempt([&] { searcher.complete("hou", 3, masks); });
  attempt([&] { searcher.wordsAt(0, std::vector<uint8_t>{0, 1}); });
}

// Each kind of vector index reads it, and merges it.
void readVectors(Profile profile, const std::shared_ptr<SegmentReader>& segment, const Bitmap& some) {
  for (const uint32_t precision : {Precision::kFloat32, Precision::kInt8, Precision::kBinary, Precision::kSparse}) {
    profile.vectors = {2, precision, precision != Precision::kSparse};
    const Searcher searcher(profile, {segment}, {{}});
    const std::vector<uint8_t> sparse{1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0x80, 0x3f};
    const auto rows = profile.vectors.isSparse() ? sparse : std::vector<uint8_t>(profile.vectors.rowBytes() * 4, 0x3f);
    for (const double effort : {0, 1}) {
      attempt([&] { searcher.nearest({rows, 3, -INFINITY, effort}, {}, 1); });
      attempt([&] { searcher.nearest({rows, 3, -INFINITY, effort}, {some}, 1); });
    }
    if (segment->countOf(Section::kClusters) + segment->countOf(Section::kVectorOffsets) == 0) continue;
    attempt([&] {
      Corpus corpus;
      corpus.add(*segment, 0, segment->documentCount(), {});
      buildSegment(profile, corpus, 1);
    });
  }
}

void read(std::span<const uint8_t> input) {
  Growing<uint8_t> bytes;
  bytes.append(input);
  const auto kernels = supportedKernels();
  const Kernels* chosen = kernels[input.size() % kernels.size()];
  const auto segment = std::make_shared<SegmentReader>(*chosen, std::make_unique<Pages>(std::move(bytes)));
  const bool isPaper = segment->countOf(Section::kFeatures) > 0;
  const Analyser analyser{isPaper ? Analyser::Name::kPaper : Analyser::Name::kText,
                          1 + static_cast<uint32_t>(input.size() % 2)};
  const Profile profile{chosen,         analyser, isPaper ? Profile::Features::kGrams : Profile::Features::kWords,
                        chosen->crc32c, 64,       {{4, 1}}};
  Bitmap some(segment->blocks(), 0x55555555);
  if (!some.empty()) some.back() = 1;
  const Searcher searcher(profile, {segment}, {{}});
  search(searcher, {});
  search(searcher, {some});
  readVectors(profile, segment, some);
  Corpus corpus;
  corpus.add(*segment, 0, segment->documentCount(), some);
  buildSegment(profile, corpus, 1);
}

void readRun(std::span<const uint8_t> input) {
  const RunReader reader(input);
  for (size_t first = 0; first < 200; first += 7) attempt([&] { reader.read(reader.extentOf(first, 1 + first % 9)); });
}

}  // namespace
}  // namespace numen

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  numen::attempt([&] { numen::read({data, size}); });
  numen::attempt([&] { numen::readRun({data, size}); });
  return 0;
}
