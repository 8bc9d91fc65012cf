#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>

#include "analysis/tokeniser.h"
#include "segment/corpus.h"
#include "segment/reader.h"

namespace numen {

// Builds a segment from new text or from old segments: a merge is the same work.
std::shared_ptr<SegmentReader> buildSegment(const Profile& profile, Corpus& corpus, size_t threads);

// Analyses batches on several threads at once. Each borrows a tokeniser, which keeps the pieces that it has learnt,
// and adds its tokens to the corpus while they are still in the cache.
class SegmentBuilder {
 public:
  SegmentBuilder(Profile profile, size_t threads) : profile_(std::move(profile)), threads_(threads) {}

  // Reserves the next place in document order for a batch.
  size_t nextTurn() { return turnsGiven_++; }
  // An empty batch. It has the memory of an earlier one if there is any, which spares its page faults.
  TextBatch newBatch();
  // Calls must start in the order of their turns, since each waits for the one before.
  void add(size_t turn, TextBatch batch);
  // For a turn that will never come. The calls that would wait for it throw instead.
  void fail(std::exception_ptr failure);
  // Waits for every turn that has been given. Of several callers the first builds, and all get that segment.
  std::shared_ptr<SegmentReader> finish();

 private:
  using Lock = std::unique_lock<std::mutex>;

  // Each one learns the vocabulary again. Copying strings and adding to the corpus make better use of the last core,
  // unless the text is slow to analyse.
  size_t mostTokenisers() const { return isSlow_ || threads_ == 1 ? threads_ : threads_ - 1; }

  // Each holds the lock except while it waits or works.
  std::pair<TokenBatch, size_t> analyse(Lock& lock, size_t turn, TextBatch batch);
  void append(Lock& lock, size_t turn, TokenBatch tokens, size_t wordList);
  template <typename Condition>
  void waitUntil(Lock& lock, Condition condition);

  Profile profile_;
  size_t threads_;
  std::atomic<size_t> turnsGiven_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Tokeniser> tokenisers_;
  // Positions in `tokenisers_`.
  std::vector<size_t> idle_;
  std::vector<Growing<char>> spareBytes_;
  std::vector<TokenBatch> spareTokens_;
  size_t turnsStarted_ = 0, turnsEnded_ = 0;
  bool isSlow_ = false;
  Corpus corpus_;
  std::shared_ptr<SegmentReader> built_;
  std::exception_ptr failure_;
};

}  // namespace numen
