#include "segment/build.h"

#include "platform/parallel.h"
#include "segment/sections.h"
#include "vectors/word_model.h"

namespace numen {
namespace {

// Less work than this does not repay starting a thread.
constexpr size_t kTokensPerThread = 50000;

template <typename Item>
Item takeLast(std::vector<Item>& items) {
  if (items.empty()) return {};
  Item last = std::move(items.back());
  items.pop_back();
  return last;
}

}  // namespace

std::shared_ptr<SegmentReader> buildSegment(const Profile& profile, Corpus& corpus, size_t threads) {
  corpus.finish();
  if (profile.model) profile.model->embedDocuments(*profile.kernels, profile.vectors, corpus, threads);
  const VectorSections vectors{writeCodes(*profile.kernels, profile.vectors, corpus, threads),
                               writeSparseLists(profile.vectors, corpus)};
  threads = std::max<size_t>(1, std::min(threads, corpus.tokens.size() / kTokensPerThread));
  Occurrences occurrences = corpus.roomForOccurrences();
  NameList names;
  const uint32_t middle = threads > 1 ? corpus.documentCount / 2 : corpus.documentCount;
  const bool hasWordPostings = profile.features == Profile::Features::kWords;
  const CountCode code(profile.analyser);
  const uint32_t marks = hasWordPostings ? kInLead | (code.marksNames ? kStartsName : 0) : 0;
  std::vector<TokenStreams> streams(threads);
  const auto firstOf = [&](size_t range) { return static_cast<uint32_t>(corpus.documentCount * range / threads); };
  constexpr size_t kSingleTasks = 3;
  runInParallel(kSingleTasks + threads, threads, [&](size_t task) {
    if (task == 0) corpus.invertUpTo(middle, marks, occurrences);
    if (task == 1 && threads > 1) corpus.invertFrom(middle, marks, occurrences);
    if (task == 2 && hasWordPostings) names = writeNameList(corpus);
    if (const size_t range = task - kSingleTasks; task >= kSingleTasks)
      streams[range] = packStreams(corpus, firstOf(range), firstOf(range + 1));
  });
  corpus.tokens = {};
  const PostingsSections postings = hasWordPostings ? textPostings(corpus, occurrences, code, threads)
                                                    : paperPostings(profile, corpus, occurrences, threads);
  occurrences = {};
  auto pages = std::make_unique<Pages>(writeSections(corpus, postings, names, streams, vectors, threads));
  return std::make_shared<SegmentReader>(*profile.kernels, std::move(pages));
}

TextBatch SegmentBuilder::newBatch() {
  const Lock lock(mutex_);
  TextBatch batch;
  batch.bytes = takeLast(spareBytes_);
  batch.bytes.clear();
  return batch;
}

void SegmentBuilder::add(size_t turn, TextBatch batch) {
  try {
    Lock lock(mutex_);
    auto [tokens, wordList] = analyse(lock, turn, std::move(batch));
    append(lock, turn, std::move(tokens), wordList);
  } catch (...) {
    fail(std::current_exception());
    throw;
  }
}

void SegmentBuilder::fail(std::exception_ptr failure) {
  const Lock lock(mutex_);
  failure_ = std::move(failure);
  changed_.notify_all();
}

template <typename Condition>
void SegmentBuilder::waitUntil(Lock& lock, Condition condition) {
  changed_.wait(lock, [&] { return failure_ || condition(); });
  if (failure_) std::rethrow_exception(failure_);
}

// Batches start in order, so the corpus meets each of a tokeniser's words first in the batch that holds its bytes.
std::pair<TokenBatch, size_t> SegmentBuilder::analyse(Lock& lock, size_t turn, TextBatch batch) {
  waitUntil(lock, [&] { return turnsStarted_ == turn && (!idle_.empty() || tokenisers_.size() < mostTokenisers()); });
  if (idle_.empty()) {
    tokenisers_.emplace_back(profile_);
    idle_.push_back(tokenisers_.size() - 1);
  }
  const size_t position = takeLast(idle_);
  Tokeniser& tokeniser = tokenisers_[position];
  TokenBatch tokens = takeLast(spareTokens_);
  turnsStarted_++;
  changed_.notify_all();
  lock.unlock();
  tokens = tokeniser.tokenise(batch, std::move(tokens));
  lock.lock();
  isSlow_ |= tokeniser.wasSlow();
  idle_.push_back(position);
  spareBytes_.push_back(std::move(batch.bytes));
  changed_.notify_all();
  return {std::move(tokens), position};
}

void SegmentBuilder::append(Lock& lock, size_t turn, TokenBatch tokens, size_t wordList) {
  waitUntil(lock, [&] { return turnsEnded_ == turn; });
  lock.unlock();
  corpus_.add(tokens, wordList, tokens.documentCount(), {});
  lock.lock();
  spareTokens_.push_back(std::move(tokens));
  turnsEnded_++;
  changed_.notify_all();
}

std::shared_ptr<SegmentReader> SegmentBuilder::finish() {
  Lock lock(mutex_);
  waitUntil(lock, [&] { return turnsEnded_ == turnsGiven_; });
  if (built_) return built_;
  // The build can use their memory.
  tokenisers_.clear();
  spareBytes_.clear();
  spareTokens_.clear();
  try {
    built_ = buildSegment(profile_, corpus_, threads_);
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
  corpus_ = {};
  return built_;
}

}  // namespace numen
