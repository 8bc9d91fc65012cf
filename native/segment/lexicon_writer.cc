#include <numeric>

#include "analysis/word_keys.h"
#include "segment/sections.h"

namespace numen {
namespace {

constexpr size_t kKeysPerBucket = 8;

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
  WordIndexes indexes{std::vector<uint32_t>(buckets + 1), Growing<uint32_t>(keys.size())};
  for (const uint32_t key : keys.view()) indexes.keyOffsets[(key & (buckets - 1)) + 1]++;
  std::partial_sum(indexes.keyOffsets.begin(), indexes.keyOffsets.end(), indexes.keyOffsets.begin());
  std::vector<uint32_t> next = indexes.keyOffsets;
  size_t at = 0;
  const uint32_t checkBits = checkBitsFor(corpus.wordCount());
  for (uint32_t ordinal = 0; ordinal < corpus.wordCount(); ordinal++) {
    for (; at < keyEnds[ordinal]; at++)
      indexes.keyWords[next[keys[at] & (buckets - 1)]++] = (keys[at] & checkBits) | ordinal;
  }
  return indexes;
}

}  // namespace numen
