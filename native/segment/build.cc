#include "segment/build.h"

#include "segment/parallel.h"
#include "segment/sections.h"

namespace numen {
namespace {

// Less work than this does not repay starting a thread.
constexpr size_t kTokensPerThread = 50000;

}  // namespace

std::shared_ptr<SegmentReader> buildSegment(const Profile& profile, Corpus& corpus, size_t threads) {
  corpus.finish();
  threads = std::max<size_t>(1, std::min(threads, corpus.tokens.size() / kTokensPerThread));
  Occurrences occurrences = corpus.roomForOccurrences();
  WordIndexes indexes;
  const uint32_t middle = threads > 1 ? corpus.documentCount / 2 : corpus.documentCount;
  const int32_t leadWords = profile.paper ? 0 : kLeadWords;
  runInParallel(threads > 1 ? 3 : 2, threads, [&](size_t task) {
    if (task == 0 && !profile.paper) indexes = writeLexicon(profile, corpus);
    if (task == 1) corpus.invertUpTo(middle, leadWords, occurrences);
    if (task == 2) corpus.invertFrom(middle, leadWords, occurrences);
  });
  const Columns columns =
      profile.paper ? paperColumns(profile, corpus, occurrences, threads) : textColumns(corpus, occurrences, threads);
  occurrences = {};
  return std::make_shared<SegmentReader>(std::make_unique<Pages>(writeSections(corpus, columns, indexes, threads)));
}

TextBatch SegmentBuilder::newBatch() {
  const std::lock_guard lock(sparesMutex_);
  TextBatch batch;
  if (spareBytes_.empty()) return batch;
  batch.bytes = std::move(spareBytes_.back());
  batch.bytes.clear();
  spareBytes_.pop_back();
  return batch;
}

void SegmentBuilder::add(size_t turn, TextBatch batch) {
  std::unique_ptr<Analyser> analyser;
  std::exception_ptr failure;
  try {
    std::unique_lock spares(sparesMutex_);
    if (idle_.empty()) idle_.push_back(std::make_unique<Analyser>(profile_));
    analyser = std::move(idle_.back());
    idle_.pop_back();
    spares.unlock();
    analyser->analyse(batch);
  } catch (...) {
    failure = std::current_exception();
  }
  // A batch that has failed still takes its turn, or the later ones would wait for ever.
  std::unique_lock lock(corpusMutex_);
  turnEnded_.wait(lock, [&] { return turnsEnded_ == turn; });
  turnsEnded_++;
  turnEnded_.notify_all();
  if (failure) failure_ = failure;
  if (failure_) std::rethrow_exception(failure_);
  try {
    corpus_.add(*analyser, static_cast<uint32_t>(batch.ends.size()), {});
  } catch (...) {
    std::rethrow_exception(failure_ = std::current_exception());
  }
  const std::lock_guard spares(sparesMutex_);
  idle_.push_back(std::move(analyser));
  spareBytes_.push_back(std::move(batch.bytes));
}

std::shared_ptr<SegmentReader> SegmentBuilder::finish(size_t threads) {
  const std::lock_guard lock(corpusMutex_);
  if (failure_ || turnsEnded_ != turnsGiven_) throw std::logic_error("A batch has not been analysed");
  return buildSegment(profile_, corpus_, threads);
}

}  // namespace numen
