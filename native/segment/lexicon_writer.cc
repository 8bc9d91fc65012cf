#include "segment/radix_sort.h"
#include "segment/sections.h"
#include "segment/word_keys.h"

namespace numen {
namespace {

constexpr size_t kKeysPerBucket = 8;

// Sorts by the first four bytes without a comparison, and then each run that shares them.
std::vector<uint32_t> sortWords(const Corpus& corpus) {
  struct Led {
    uint64_t lead;
    uint32_t ordinal;
  };
  Growing<Led> words(corpus.wordCount());
  for (uint32_t ordinal = 0; ordinal < words.size(); ordinal++) {
    const std::string_view word = corpus.word(ordinal);
    uint64_t lead = 0;
    for (size_t at = 0; at < 8; at++) lead = lead << 8 | (at < word.size() ? static_cast<uint8_t>(word[at]) : 0);
    words[ordinal] = {lead, ordinal};
  }
  radixSort(words, 32, [](const Led& word) { return word.lead >> 32; });
  for (auto first = words.begin(), last = first; first != words.end(); first = last) {
    while (last != words.end() && last->lead >> 32 == first->lead >> 32) last++;
    std::sort(first, last, [&](const Led& a, const Led& b) {
      return a.lead != b.lead ? a.lead < b.lead : corpus.word(a.ordinal) < corpus.word(b.ordinal);
    });
  }
  std::vector<uint32_t> sorted(words.size());
  std::transform(words.begin(), words.end(), sorted.begin(), [](const Led& word) { return word.ordinal; });
  return sorted;
}

}  // namespace

WordIndexes writeLexicon(const Profile& profile, const Corpus& corpus) {
  Growing<uint32_t> keys;
  std::vector<uint32_t> keyEnds(corpus.wordCount());
  for (uint32_t ordinal = 0; ordinal < corpus.wordCount(); ordinal++) {
    KeyedWord(profile, corpus.word(ordinal)).forEachKey([&](uint32_t key) { keys.push(key); });
    keyEnds[ordinal] = static_cast<uint32_t>(keys.size());
  }
  size_t buckets = 1;
  while (buckets * kKeysPerBucket < keys.size()) buckets *= 2;
  WordIndexes indexes{sortWords(corpus), std::vector<uint32_t>(buckets + 1), Growing<uint32_t>(keys.size())};
  for (const uint32_t key : keys.view()) indexes.keyOffsets[(key & (buckets - 1)) + 1]++;
  std::partial_sum(indexes.keyOffsets.begin(), indexes.keyOffsets.end(), indexes.keyOffsets.begin());
  std::vector<uint32_t> next = indexes.keyOffsets;
  size_t at = 0;
  for (uint32_t ordinal = 0; ordinal < corpus.wordCount(); ordinal++) {
    for (; at < keyEnds[ordinal]; at++) indexes.keyWords[next[keys[at] & (buckets - 1)]++] = ordinal;
  }
  return indexes;
}

}  // namespace numen
