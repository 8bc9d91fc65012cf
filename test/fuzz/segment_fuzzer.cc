// Reads any bytes as a segment, as changes to its word list, and as a run of stored documents, with no checksums in the
// way. An Error is a fine answer; a crash is not.
#include "platform/error.h"
#include "search/searcher.h"
#include "segment/build.h"
#include "store/run.h"
#include "words/list_writer.h"

namespace numen {
namespace {

template <typename Action>
void attempt(Action action) {
  try {
    action();
  } catch (const Error&) {
  }
}

const SearchedFields kFields({{0, 2}, {1, 1}});

Answer lookUp(const Searcher& searcher, const Masks& masks, std::string word, uint32_t reach) {
  const Probe probe{std::move(word), reach, true, !masks.empty(), UINT32_MAX, 3, 3};
  return searcher.lookUp({kFields, masks.empty(), {probe}, {}}, masks, Allowance(SIZE_MAX));
}

Term termOf(const Searcher& searcher, const std::string& word, double weight) {
  Term term{{}, {}, 0, {}, weight, weight / 2, weight / 8, word.size() > 3, word.size() == 3};
  const Answer answer = lookUp(searcher, {}, word, Reach::kCompletions | Reach::kInside | Reach::kForms);
  for (size_t row = answer.numbers[0]; row < answer.numbers[1]; row += RowAt::kSize) {
    term.words.push_back({answer.numbers[row + RowAt::kId], kFullSimilarity});
    term.documents += answer.numbers[row + RowAt::kDocuments];
    searcher.vocabulary().textOf(term.words.back().id);
  }
  return term;
}

void searchText(const Searcher& searcher, const Masks& masks) {
  std::vector<Term> terms{termOf(searcher, "the", 0.01), termOf(searcher, "light", 2), termOf(searcher, "house", 2)};
  terms[2].completions = {"ho", kFullSimilarity / 2, 2};
  const std::vector<SoughtName> names{SoughtName({"the lihgt", true, 6, 5, 2, 1, 1, 0.1}, {})};
  const Condition either{
      Condition::kAny,
      {{Condition::kPhrase, {}, {0, 1}}, {Condition::kPhrase, {}, {2}}, {Condition::kName, {}, {}, names}}};
  const Condition condition{Condition::kAll, {either, {Condition::kNot, {{Condition::kPhrase, {}, {1, 2}}}}}};
  const std::vector<Bonus> pairs{{{0, 1}, 0.1}, {{1, 2}, 1}};
  attempt([&] { searcher.rank({kFields, 3, {}, {}, {}, TextQuery{terms, pairs, names, 1}}, masks); });
  attempt([&] { searcher.rank({kFields, 3, {}, {}, {}, TextQuery{terms, pairs, names, 1, condition}}, masks); });
  attempt([&] { searcher.match({kFields, TextConditions{terms, {condition}}}, masks); });
  attempt([&] { searcher.firstMet({kFields, TextConditions{terms, {condition, either}}}, masks); });
  attempt([&] { searcher.lookUp({kFields, true, {}, names}, masks, Allowance(SIZE_MAX)); });
}

void search(const Searcher& searcher, const Masks& masks) {
  const PaperQuery features{{1, 0.5}, {7, 0.5}, {20, 0.5}, {41, 0.5}};
  attempt([&] { searcher.rank({kFields, 3, {}, {}, {}, features}, masks); });
  attempt([&] { searcher.match({kFields, features}, masks); });
  attempt([&] { searchText(searcher, masks); });
  for (const uint32_t reach : {Reach::kRun | Reach::kForms, Reach::kMisspelt | Reach::kCompletions, Reach::kParts,
                               Reach::kOneEdit, Reach::kSound | Reach::kTwoEdits}) {
    for (const char* word : {"lihgthouse", "lighthouses", "hou"})
      attempt([&] { lookUp(searcher, masks, word, reach); });
  }
  attempt([&] { searcher.complete("hou", 3, masks); });
  attempt([&] { searcher.wordsAt(0, std::vector<uint8_t>{0, 1}); });
}

// Each three bytes of `changes` say where in a word list to put a byte.
std::shared_ptr<SegmentReader> altered(const Kernels& kernels, const SegmentReader& list,
                                       std::span<const uint8_t> changes) {
  Growing<uint8_t> bytes;
  bytes.append(std::span(list.pages().need(0, list.pages().size()), list.pages().size()));
  for (size_t at = 0; at + 3 <= changes.size(); at += 3)
    bytes[loadUnaligned<uint16_t>(&changes[at]) % bytes.size()] = changes[at + 2];
  return std::make_shared<SegmentReader>(kernels, std::make_unique<Pages>(std::move(bytes)));
}

// Through a sound word list, and through altered ones: of the segment alone, and of it twice with one of those gone.
void searchListed(const Profile& profile, const std::shared_ptr<SegmentReader>& segment, const Bitmap& some,
                  std::span<const uint8_t> changes) {
  const auto searchWith = [&](std::vector<ListedSegments> lists) {
    const Searcher searcher(profile, {segment}, {{}}, std::move(lists));
    search(searcher, {});
    search(searcher, {some});
  };
  if (!segment->hasWordPostings()) return searchWith({});
  const auto own = writeWordList(profile, Segments{segment}),
             shared = writeWordList(profile, Segments{segment, segment});
  attempt([&] { searchWith({{own, {0}}}); });
  attempt([&] { searchWith({{altered(*profile.kernels, *own, changes), {0}}}); });
  attempt([&] { searchWith({{altered(*profile.kernels, *shared, changes), {ListedSegments::kGone, 0}}}); });
}

// Each kind of vector index reads it, and merges it.
void readVectors(Profile profile, const std::shared_ptr<SegmentReader>& segment, const Bitmap& some) {
  for (const uint32_t precision : {Precision::kFloat32, Precision::kInt8, Precision::kBinary, Precision::kSparse}) {
    profile.vectors = {2, precision, precision != Precision::kSparse};
    const Searcher searcher(profile, {segment}, {{}}, {});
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
  attempt([&] { searchListed(profile, segment, some, input.last(std::min<size_t>(input.size(), 6))); });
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
