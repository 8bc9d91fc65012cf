

#include "platform/parallel.h"
#include "segment/sections.h"

namespace numen {
namespace {

// A group's count is twice the word's, plus one if the word is in the lead.
void writePostings(PostingsWriter& writer, std::span<const uint32_t> places) {
  // About half of all words occur once.
  if (places.size() == 1) return writer.writeLoneWord(places[0] & ~kInLead, places[0] & kInLead ? 3 : 2);
  uint32_t documents = 0, previous = kSegmentCapacity;
  for (size_t at = 0; at < places.size();) {
    const size_t first = at;
    const uint32_t place = places[at++] & ~kInLead;
    while (at < places.size() && (places[at] & ~kInLead) == place) at++;
    writer.add(place, static_cast<uint32_t>(at - first) * 2 + (places[first] != place));
    documents += (place & 0xffff) != previous;
    previous = place & 0xffff;
  }
  writer.writeNumber(documents);
  writer.writeNumber(static_cast<uint32_t>(places.size()));
  writer.endList();
}

}  // namespace

PostingsSections textPostings(const Corpus& corpus, const Occurrences& occurrences, size_t threads) {
  PostingsSections postings;
  for (size_t range = 0; range < threads; range++) postings.ranges.emplace_back(corpus.documentCount);
  const auto firstWordOf = [&](size_t range) {
    const auto& starts = occurrences.starts;
    const size_t share = size_t{starts.back()} * range / threads;
    return static_cast<uint32_t>(std::lower_bound(starts.begin(), starts.end(), share) - starts.begin());
  };
  runInParallel(threads, threads, [&](size_t range) {
    for (uint32_t word = firstWordOf(range), end = firstWordOf(range + 1); word < end; word++) {
      writePostings(postings.ranges[range], occurrences.of(word));
    }
  });
  for (const uint32_t field : corpus.fields) {
    for (const uint32_t length : corpus.lengths[field]) {
      postings.scales.push_back(length > 0 ? static_cast<float>(scaleOf(length)) : 0);
    }
    postings.scales.resize(blockCount(static_cast<uint32_t>(postings.scales.size())) * kBlock);
  }
  return postings;
}

}  // namespace numen
