#include <cmath>
#include <numeric>

#include "search/candidate_finder.h"
#include "search/document_scorer.h"
#include "search/rankers.h"

namespace numen {
namespace {

// For each hit that is wanted, the first threshold comes from terms with this many postings, after a look at this many
// documents, of which at most this many are scored.
constexpr size_t kSeedPostings = 2, kSeedDocuments = 8, kScoredSeeds = 2;
// A longer page has so low a threshold that it spares little.
constexpr size_t kMostSeeded = 1000;
// Each load on the way to a candidate's stream is started this many candidates before the next.
constexpr size_t kPrefetched = 6;
constexpr size_t kMostWaiting = 1 << 16;

// All that a ranking keeps of one segment.
struct RankedSegment {
  RankedSegment(const SegmentScope& scope, const PlacedTerms& terms)
      : search(scope, terms), matcher(search, Matcher::Wanted::kFew) {}

  SegmentSearch search;
  Matcher matcher;
  // In the order of the searched fields, once a document has been scored.
  std::vector<const float*> scales;
};

class TextRanker {
 public:
  TextRanker(std::span<const SegmentScope> scopes, const Vocabulary& vocabulary, const TextQuery& query, TopHits& top)
      : scopes_(scopes),
        query_(query),
        top_(top),
        terms_(vocabulary, query.terms),
        segments_(scopes.size()),
        finder_(query),
        scorer_(query, scopes[0].fields) {}

  void run() {
    for (ptrdiff_t position = -2; position <= 0; position++) prefetchPostings(position);
    if (!query_.condition && top_.limit() <= kMostSeeded) seed();
    for (size_t position = 0; position < scopes_.size(); position++) {
      RankedSegment& segment = segmentAt(position);
      prefetchPostings(static_cast<ptrdiff_t>(position) + 1);
      const size_t before = waiting_.size();
      finder_.findAll(segment.search, segment.matcher, top_.threshold(), waiting_);
      if (waiting_.size() > before) segment.search.prefetchTokens();
      // Scoring raises the threshold for the later segments, but waiting lets the best of more go first.
      const size_t done = position + 1;
      if (!top_.isFull() || (done > 1 && std::has_single_bit(done)) || waiting_.size() > kMostWaiting) scoreWaiting();
    }
    scoreWaiting();
  }

 private:
  RankedSegment& segmentAt(size_t position) {
    if (!segments_[position]) segments_[position].emplace(scopes_[position], terms_);
    return *segments_[position];
  }

  // Finding a word's postings takes three loads. Each is started a segment before the next, for the terms that are
  // likely to be read.
  void prefetchPostings(ptrdiff_t position) {
    const auto forEachWordAt = [&](size_t at, auto visit) {
      if (at < scopes_.size()) {
        const SegmentReader& segment = scopes_[at].segment;
        segmentAt(at).search.forEachWordOf(finder_.wasRead(),
                                           [&](uint32_t word) NUMEN_INLINE { visit(segment, word); });
      }
    };
    forEachWordAt(position + 2, [](auto& segment, uint32_t word) { segment.postingOffsets().prefetchBlock(word); });
    forEachWordAt(position + 1, [](auto& segment, uint32_t word) { segment.postingOffsets().prefetch(word); });
    forEachWordAt(position, [](auto& segment, uint32_t word) NUMEN_INLINE { segment.prefetchPostings(word); });
  }

  // The heaviest terms are the rarest, so their best documents are quick to find, and set a threshold for the rest.
  void seed() {
    std::vector<uint32_t> byWeight(query_.terms.size());
    std::iota(byWeight.begin(), byWeight.end(), 0);
    std::ranges::sort(byWeight, std::greater(), [&](uint32_t term) { return query_.terms[term].weight; });
    std::vector<uint8_t> chosen(byWeight.size() + 1);
    for (size_t at = 0, postings = 0; at < byWeight.size() && postings < kSeedPostings * top_.limit(); at++) {
      chosen[byWeight[at]] = query_.terms[byWeight[at]].weight > 0;
      postings += query_.terms[byWeight[at]].documents;
    }
    for (size_t position = 0, seen = 0; position < scopes_.size() && seen < kSeedDocuments * top_.limit(); position++)
      seen += finder_.findLikely(segmentAt(position).search, chosen, top_.limit(), waiting_);
    isSeeding_ = true;
    scoreWaiting(kScoredSeeds * top_.limit());
    isSeeding_ = false;
  }

  // Roughly by falling bound: a sort by comparisons would take longer than scoring the few that it spares.
  std::span<const Candidate> takeWaiting() {
    constexpr size_t kMostBuckets = 4096;
    // Floats that are not negative order as their bits do.
    const auto bitsOf = [](const Candidate& candidate) { return std::bit_cast<uint32_t>(candidate.bound); };
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (const Candidate& candidate : waiting_) {
      lowest = std::min(lowest, bitsOf(candidate));
      highest = std::max(highest, std::isinf(candidate.bound) ? 0 : bitsOf(candidate));
    }
    highest = std::max(highest, lowest);
    const int shift = std::bit_width((highest - lowest) / std::clamp<size_t>(waiting_.size(), 1, kMostBuckets));
    const auto bucketOf = [&](const Candidate& candidate) {
      return (highest - std::min(highest, bitsOf(candidate))) >> shift;
    };
    bucketStarts_.assign(((highest - lowest) >> shift) + 2, 0);
    for (const Candidate& candidate : waiting_) bucketStarts_[bucketOf(candidate) + 1]++;
    std::partial_sum(bucketStarts_.begin(), bucketStarts_.end(), bucketStarts_.begin());
    sorted_.clear();
    sorted_.setEnd(sorted_.reserve(waiting_.size()) + waiting_.size());
    for (const Candidate& candidate : waiting_) sorted_[bucketStarts_[bucketOf(candidate)]++] = candidate;
    waiting_.clear();
    return sorted_.view();
  }

  void scoreWaiting(size_t most = SIZE_MAX) {
    const auto all = takeWaiting(), sorted = all.first(std::min(most, all.size()));
    const auto isOpen = [&](size_t at) { return at < sorted.size() && sorted[at].bound >= top_.threshold(); };
    const auto offsetsOf = [&](size_t at) -> const PackedTable& {
      return scopes_[sorted[at].address / kSegmentCapacity].segment.tokenOffsets();
    };
    for (size_t at = 0; at < sorted.size() + 3 * kPrefetched; at++) {
      const size_t second = at - kPrefetched, third = second - kPrefetched, last = third - kPrefetched;
      if (isOpen(at)) offsetsOf(at).prefetchBlock(sorted[at].address % kSegmentCapacity);
      if (isOpen(second)) offsetsOf(second).prefetch(sorted[second].address % kSegmentCapacity);
      if (isOpen(third)) prefetchDocument(sorted[third]);
      if (isOpen(last)) score(sorted[last]);
    }
  }

  void prefetchDocument(const Candidate& candidate) {
    RankedSegment& ranked = *segments_[candidate.address / kSegmentCapacity];
    const SegmentScope& scope = ranked.search.scope;
    scope.segment.prefetchTokens(candidate.address % kSegmentCapacity);
    if (ranked.scales.empty()) {
      for (const FieldWeight& searched : scope.fields) ranked.scales.push_back(scope.segment.scalesOf(searched.field));
    }
    if (ranked.scales[0]) prefetch(ranked.scales[0] + candidate.address % kSegmentCapacity);
  }

  void score(const Candidate& candidate) {
    const auto known = std::ranges::lower_bound(seeds_, candidate.address);
    if (known != seeds_.end() && *known == candidate.address) return;
    RankedSegment& segment = *segments_[candidate.address / kSegmentCapacity];
    const SegmentScope& scope = segment.search.scope;
    const uint32_t document = candidate.address % kSegmentCapacity;
    const float byName = candidate.isNamed ? names_.score(scope, query_.names, document) : 0;
    if (isSeeding_) seeds_.insert(known, candidate.address);
    if (byName == 0 && candidate.unnamedBound < top_.threshold()) return;
    const auto found = segment.search.occurrencesIn(document);
    if (candidate.isDoubtful && !segment.matcher.meets(*query_.condition, document, found)) return;
    // It rounds at the same steps as the bound does, so it cannot pass that.
    const auto score = static_cast<float>(combineScores(scorer_.score(found, segment.scales, document), byName));
    top_.offer(candidate.address, score * scope.factorOf(document));
  }

  std::span<const SegmentScope> scopes_;
  const TextQuery& query_;
  TopHits& top_;
  PlacedTerms terms_;
  std::vector<std::optional<RankedSegment>> segments_;
  CandidateFinder finder_;
  DocumentScorer scorer_;
  NameScorer names_;
  Growing<Candidate> waiting_, sorted_;
  Growing<uint32_t> bucketStarts_;
  // The addresses of those that have been scored, ascending.
  std::vector<uint32_t> seeds_;
  bool isSeeding_ = false;
};

}  // namespace

void rankAll(std::span<const SegmentScope> scopes, const Vocabulary& vocabulary, const TextQuery& query, TopHits& top) {
  if (!scopes.empty()) TextRanker(scopes, vocabulary, query, top).run();
}

}  // namespace numen
