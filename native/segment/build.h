#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>

#include "analysis/analyser.h"
#include "segment/corpus.h"
#include "segment/reader.h"

namespace numen {

// Builds a segment from new text or from old segments: a merge is the same work.
std::shared_ptr<SegmentReader> buildSegment(const Profile& profile, Corpus& corpus, size_t threads);

// Analyses batches on several threads at once. Each borrows an analyser, which keeps the pieces that it has learnt,
// and adds its batch to the corpus while that is still in the cache.
class SegmentBuilder {
 public:
  explicit SegmentBuilder(Profile profile) : profile_(std::move(profile)) {}

  // Reserves the next place in document order for a batch.
  size_t nextTurn() { return turnsGiven_++; }
  // An empty batch. It has the memory of an earlier one if there is any, which spares its page faults.
  TextBatch newBatch();
  // Calls must start in the order of their turns, since each waits for the one before.
  void add(size_t turn, TextBatch batch);
  // Call once every `add` has returned.
  std::shared_ptr<SegmentReader> finish(size_t threads);

 private:
  Profile profile_;
  std::atomic<size_t> turnsGiven_ = 0;
  std::mutex sparesMutex_;
  std::vector<std::unique_ptr<Analyser>> idle_;
  std::vector<Growing<char>> spareBytes_;
  std::mutex corpusMutex_;
  std::condition_variable turnEnded_;
  Corpus corpus_;
  size_t turnsEnded_ = 0;
  std::exception_ptr failure_;
};

}  // namespace numen
