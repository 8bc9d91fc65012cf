#include <bit>
#include <cmath>

#include "analysis/grams.h"
#include "platform/parallel.h"
#include "segment/radix_sort.h"
#include "segment/sections.h"

namespace numen {
namespace {

struct Gram {
  uint32_t feature, word, weight;
};

// The grams of every distinct word, by feature and then in word order.
Growing<Gram> listGrams(const Profile& profile, const Corpus& corpus) {
  Growing<Gram> grams;
  for (uint32_t word = 0; word < corpus.wordCount(); word++) {
    forEachGram(profile, corpus.word(word),
                [&](uint32_t feature, uint32_t weight) { grams.push({feature, word, weight}); });
  }
  radixSort(grams, std::bit_width(profile.dimension - 1), [](const Gram& gram) { return gram.feature; });
  return grams;
}

uint64_t squareOf(uint32_t count) {
  const double value = logCount(count);
  return static_cast<uint64_t>(value * value * kNormUnits + 0.5);
}

// Sums the occurrences of the words that share a feature.
class FeaturePostings {
 public:
  explicit FeaturePostings(const Corpus& corpus) {
    const size_t stride = blockCount(corpus.documentCount) * kBlock;
    for (size_t row = 0; row < corpus.fields.size(); row++) rowStarts_[corpus.fields[row]] = row * stride;
    counts_.resize(corpus.fields.size() * stride);
    touched_.resize(counts_.size() + 1);
    squares.resize(counts_.size());
    for (uint32_t count = 0; count < smallSquares_.size(); count++) smallSquares_[count] = squareOf(count);
  }

  // Both loops copy members to locals, which their stores could otherwise be changing.
  void addWord(std::span<const uint32_t> places, uint32_t weight) {
    uint32_t *const counts = counts_.data(), *touched = touched_.data() + wordEnds_.back();
    for (const uint32_t place : places) {
      uint32_t& count = counts[cellOf(place)];
      *touched = place;
      touched += count == 0;
      count += weight;
    }
    wordEnds_.push_back(touched - touched_.data());
  }

  void writeTo(PostingsWriter& writer) {
    const auto takeCount = [this, counts = counts_.data(), sums = squares.data()](uint32_t place) {
      const size_t cell = cellOf(place);
      const uint32_t count = std::exchange(counts[cell], 0);
      sums[cell] += count < smallSquares_.size() ? smallSquares_[count] : squareOf(count);
      return count;
    };
    for (size_t word = 1; word < wordEnds_.size(); word++) {
      writer.addAll({touched_.data() + wordEnds_[word - 1], touched_.data() + wordEnds_[word]}, takeCount);
    }
    wordEnds_.resize(1);
    writer.endList();
  }

  // By field row and document, as the scales are.
  std::vector<uint64_t> squares;

 private:
  size_t cellOf(uint32_t place) const { return rowStarts_[place >> 16] + (place & 0xffff); }

  std::array<size_t, kMaxFields> rowStarts_{};
  std::array<uint64_t, 256> smallSquares_;
  std::vector<uint32_t> counts_, touched_;
  // Where the places that each word touched first end.
  std::vector<size_t> wordEnds_{0};
};

}  // namespace

PostingsSections paperPostings(const Profile& profile, const Corpus& corpus, const Occurrences& occurrences,
                               size_t threads) {
  const Growing<Gram> grams = listGrams(profile, corpus);
  PostingsSections postings;
  std::vector<size_t> starts;
  for (size_t at = 0; at < grams.size(); at++) {
    if (at > 0 && grams[at].feature == grams[at - 1].feature) continue;
    postings.features.push_back(grams[at].feature);
    starts.push_back(at);
  }
  starts.push_back(grams.size());
  std::vector<FeaturePostings> sums(threads, FeaturePostings(corpus));
  for (size_t range = 0; range < threads; range++) postings.ranges.emplace_back(corpus.documentCount, kNeverPacked);
  runInParallel(threads, threads, [&](size_t range) {
    const size_t count = postings.features.size();
    for (size_t list = count * range / threads; list < count * (range + 1) / threads; list++) {
      for (size_t at = starts[list]; at < starts[list + 1]; at++) {
        sums[range].addWord(occurrences.of(grams[at].word), grams[at].weight);
      }
      sums[range].writeTo(postings.ranges[range]);
    }
  });
  for (size_t cell = 0; cell < sums[0].squares.size(); cell++) {
    uint64_t sum = 0;
    for (const FeaturePostings& part : sums) sum += part.squares[cell];
    postings.scales.push_back(sum > 0 ? static_cast<float>(1 / std::sqrt(static_cast<double>(sum) / kNormUnits)) : 0);
  }
  return postings;
}

}  // namespace numen
