#include "platform/parallel.h"
#include "segment/sections.h"

namespace numen {
namespace {

void writePostings(PostingsWriter& writer, std::span<const uint32_t> places, CountCode code) {
  constexpr uint32_t kMarks = kInLead | kStartsName;
  // About half of all words occur once.
  if (places.size() == 1) {
    return writer.writeLoneWord(places[0] & ~kMarks, code.pack(1, places[0] & kInLead, places[0] & kStartsName));
  }
  uint32_t documents = 0, previous = kSegmentCapacity;
  for (size_t at = 0; at < places.size();) {
    const size_t first = at;
    const uint32_t place = places[at] & ~kMarks;
    uint32_t marks = places[at++];
    while (at < places.size() && (places[at] & ~kMarks) == place) marks |= places[at++];
    writer.add(place, code.pack(static_cast<uint32_t>(at - first), marks & kInLead, marks & kStartsName));
    documents += (place & 0xffff) != previous;
    previous = place & 0xffff;
  }
  writer.writeStatistics(documents, static_cast<uint32_t>(places.size()));
  writer.endList();
}

}  // namespace

PostingsSections textPostings(const Corpus& corpus, const Occurrences& occurrences, CountCode code, size_t threads) {
  PostingsSections postings;
  for (size_t range = 0; range < threads; range++) postings.ranges.emplace_back(corpus.documentCount, kLeastPacked);
  const auto firstWordOf = [&](size_t range) {
    const auto& starts = occurrences.starts;
    const size_t share = size_t{starts.back()} * range / threads;
    return static_cast<uint32_t>(std::lower_bound(starts.begin(), starts.end(), share) - starts.begin());
  };
  runInParallel(threads, threads, [&](size_t range) {
    for (uint32_t word = firstWordOf(range), end = firstWordOf(range + 1); word < end; word++) {
      writePostings(postings.ranges[range], occurrences.of(word), code);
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
