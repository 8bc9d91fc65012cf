#pragma once

#include <memory>
#include <mutex>

#include "analysis/analyser.h"
#include "segment/corpus.h"
#include "segment/reader.h"

namespace numen {

// Builds a segment from new text or from old segments: a merge is the same work.
std::shared_ptr<SegmentReader> buildSegment(const Profile& profile, std::span<const Run> runs, size_t threads);

// Analyses batches on several threads at once. Each borrows an analyser, which keeps the pieces that it has learnt.
class SegmentBuilder {
 public:
  explicit SegmentBuilder(Profile profile) : profile_(std::move(profile)) {}

  // Reserves the next place in document order for a batch.
  size_t nextTurn();
  // An empty batch. It has the memory of an earlier one if there is any, which spares its page faults.
  TextBatch newBatch();
  void add(size_t turn, TextBatch batch);
  // Call once every `add` has returned.
  std::shared_ptr<SegmentReader> finish(size_t threads);

 private:
  Profile profile_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Analyser>> idle_;
  std::vector<Growing<char>> spareBytes_;
  std::vector<Run> runs_;
  size_t finished_ = 0;
};

}  // namespace numen
