#include "segment/build.h"

#include "segment/parallel.h"
#include "segment/sections.h"

namespace numen {
namespace {

// Less work than this does not repay starting a thread.
constexpr size_t kTokensPerThread = 50000;

}  // namespace

std::shared_ptr<SegmentReader> buildSegment(const Profile& profile, std::span<const Run> runs, size_t threads) {
  const Corpus corpus(runs);
  threads = std::max<size_t>(1, std::min(threads, corpus.tokens.size() / kTokensPerThread));
  Occurrences occurrences;
  WordIndexes indexes;
  runInParallel(profile.paper ? 1 : 2, threads, [&](size_t task) {
    if (task == 0) occurrences = corpus.invert(profile.paper ? 0 : kLeadWords);
    if (task == 1) indexes = writeLexicon(profile, corpus);
  });
  const Columns columns =
      profile.paper ? paperColumns(profile, corpus, occurrences, threads) : textColumns(corpus, occurrences, threads);
  occurrences = {};
  return std::make_shared<SegmentReader>(std::make_unique<Pages>(writeSections(corpus, columns, indexes)));
}

size_t SegmentBuilder::nextTurn() {
  const std::lock_guard lock(mutex_);
  runs_.emplace_back();
  return runs_.size() - 1;
}

TextBatch SegmentBuilder::newBatch() {
  const std::lock_guard lock(mutex_);
  TextBatch batch;
  if (spareBytes_.empty()) return batch;
  batch.bytes = std::move(spareBytes_.back());
  batch.bytes.clear();
  spareBytes_.pop_back();
  return batch;
}

void SegmentBuilder::add(size_t turn, TextBatch batch) {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) idle_.push_back(std::make_unique<Analyser>(profile_));
  std::unique_ptr<Analyser> analyser = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();
  const uint32_t first = analyser->documentCount();
  analyser->add(batch);
  lock.lock();
  runs_[turn] = {analyser.get(), first, analyser->documentCount() - first, {}};
  idle_.push_back(std::move(analyser));
  spareBytes_.push_back(std::move(batch.bytes));
  finished_++;
}

std::shared_ptr<SegmentReader> SegmentBuilder::finish(size_t threads) {
  const std::lock_guard lock(mutex_);
  if (finished_ != runs_.size()) throw std::logic_error("A batch has not been analysed");
  return buildSegment(profile_, runs_, threads);
}

}  // namespace numen
