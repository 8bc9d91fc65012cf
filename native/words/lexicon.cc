#include "words/lexicon.h"

#include "analysis/signature.h"
#include "words/word_walk.h"

namespace numen {
namespace {

// Reading one word costs as much as sieving this many signatures, or as working out this many.
constexpr size_t kSignaturesPerWord = 32, kNewSignaturesPerWord = 4;

// The code points of a word that may be misspelt. A longer word reads as empty.
class Spelling {
 public:
  explicit Spelling(std::string_view word) {
    size_t at = 0;
    while (at < word.size() && length_ < kMaxSpellingLength) points_[length_++] = readPoint(word, at);
    if (at < word.size()) length_ = 0;
  }

  std::u32string_view points() const { return {points_, length_}; }

 private:
  char32_t points_[kMaxSpellingLength];
  size_t length_ = 0;
};

// Hyyrö's count of edits, swaps included, with a bit for each byte of one word. It has no branch to mispredict.
class EditCounter {
 public:
  static constexpr size_t kLongest = 32;

  // It must have from 1 to kLongest bytes.
  explicit EditCounter(std::string_view word) : length_(static_cast<uint32_t>(word.size())) {
    for (size_t at = 0; at < word.size(); at++) places_[word[at] % kLetters] |= 1u << at;
  }

  // It takes some bytes for the same, so it may count too few.
  uint32_t leastEditsTo(std::string_view other) const {
    uint32_t rises = ~0u, falls = 0, level = 0, before = 0;
    for (const char byte : other) {
      const uint32_t same = places_[byte % kLetters];
      level = (((same & rises) + rises) ^ rises) | same | falls | ((~level & same) << 1 & before);
      const uint32_t up = (falls | ~(level | rises)) << 1 | 1, down = (level & rises) << 1;
      rises = down | ~(level | up);
      falls = up & level;
      before = same;
    }
    const auto count = [&](uint32_t bits) { return countBits(bits & ~0u >> (32 - length_)); };
    return static_cast<uint32_t>(other.size()) + count(rises) - count(falls);
  }

 private:
  static constexpr size_t kLetters = 32;

  uint32_t places_[kLetters] = {};
  uint32_t length_;
};

}  // namespace

// Reading a word misses the cache twice, so they are read some at a time.
template <typename HasMore, typename TakeOrdinal, typename Visit>
void Lexicon::forEachWordOf(HasMore hasMore, TakeOrdinal takeOrdinal, Visit visit) const {
  constexpr size_t kWindow = 32;
  uint32_t ordinals[kWindow];
  std::string_view words[kWindow];
  while (hasMore()) {
    size_t count = 0;
    while (hasMore() && count < kWindow) words_.prefetchOffset(ordinals[count++] = takeOrdinal());
    for (size_t i = 0; i < count; i++) prefetch((words[i] = words_[ordinals[i]]).data());
    for (size_t i = 0; i < count; i++) visit(ordinals[i], words[i]);
  }
}

// In ascending order, and each once.
template <typename Visit>
void Lexicon::forEachUnder(KeyList keyed, Visit visit) {
  allowance_.spend(keyed.byteLength());
  forEachWordOf([&] { return !keyed.empty(); }, [&] { return keyed.takeOrdinal(); }, visit);
}

void Lexicon::addWord(std::string_view word, uint32_t shared) {
  if (const auto ordinal = words_.find(word)) add(words_[*ordinal], *ordinal, shared);
}

void Lexicon::addReached(const KeyedWord& query, uint32_t reach) {
  if (reach == Reach::kAnywhere) return addHolding(query);
  if (reach & Reach::kMisspelt) return addMisspelt(query, reach);
  if (reach < Reach::kOneEdit) return addFamily(query, reach);
  if (!query.isSpelt()) return;
  if (reach & Reach::kSound) addSoundingLike(query);
  if (reach & Reach::kTwoEdits) addWithSameFirstLetter(query, 2);
  if (!(reach & Reach::kOneEdit)) return;
  addWithSameFirstLetter(query, 1);
  addWithOtherFirstLetter(query);
}

void Lexicon::addBeginnings(const KeyedWord& text, uint32_t shortest, uint32_t longest, uint32_t shared) {
  for (uint32_t length = shortest; length <= longest; length++) {
    const std::string_view start = text.prefix(length);
    const uint32_t ordinal = words_.firstFrom(start);
    if (ordinal >= words_.size() || !words_[ordinal].starts_with(start)) return;
    if (words_[ordinal].size() == start.size()) add(words_[ordinal], ordinal, shared);
  }
}

// The words that hold the query's letters from `first` on, anywhere but at their start, are among these.
KeyList Lexicon::underRarestFragment(const KeyedWord& query, uint32_t first) const {
  uint32_t keys[kMaxWordLength], count = 0;
  keys[0] = 0;
  for (; first + count + kMinFragment <= query.length(); count++)
    list_.prefetchBucketOffset(keys[count] = query.fragmentKey(first + count));
  for (uint32_t at = 0; at < count; at++) list_.prefetchBucket(keys[at]);
  KeyList rarest = list_.wordsUnder(keys[0]);
  for (uint32_t at = 1; at < count && !rarest.empty(); at++) {
    const KeyList keyed = list_.wordsUnder(keys[at]);
    if (keyed.byteLength() < rarest.byteLength()) rarest = keyed;
  }
  return rarest;
}

void Lexicon::addFamily(const KeyedWord& query, uint32_t asked) {
  const uint32_t reach = asked & ~Reach::kRun;
  if (reachesOnlyItself(query.length(), reach)) return addWord(query.bytes(), query.length());
  const std::string_view prefix = searchedPrefix(query, reach);
  const auto check = [&](uint32_t ordinal, std::string_view word) {
    if (const auto overlap = overlapOf(query, word, reach)) add(word, ordinal, overlap->shared, overlap->anchors);
  };
  for (uint32_t ordinal = words_.firstFrom(prefix); ordinal < words_.size(); ordinal++) {
    const std::string_view word = words_[ordinal];
    if (sharedBytes(word, prefix) < prefix.size()) break;
    allowance_.spend(1);
    if (asked & Reach::kRun && word.size() > query.bytes().size() && word.starts_with(query.bytes())) {
      ordinal = std::max(ordinal, words_.starting(query.bytes()).second - 1);
    } else {
      check(ordinal, word);
    }
  }
  if (!reachesInside(query.length(), reach)) return;
  forEachUnder(underRarestFragment(query, 0), [&](uint32_t ordinal, std::string_view word) {
    if (holdsLater(word, query.bytes()) && !word.starts_with(prefix)) check(ordinal, word);
  });
}

void Lexicon::addMisspelt(const KeyedWord& query, uint32_t reach) {
  const auto found = WordWalk::along(words_, query.bytes(), {false, (reach & Reach::kCompletions) != 0, true});
  allowance_.spend(found.size());
  for (const auto& word : found)
    add(words_[word.ordinal], word.ordinal, 0, Anchor::kStart | (word.isEqual ? Anchor::kEnd : 0));
}

// Those words are one stretch of the list, which is sieved by signature.
void Lexicon::addWithSameFirstLetter(const KeyedWord& query, uint32_t edits) {
  constexpr uint32_t kWords = SortedWords::kSignatureBlock;
  const auto [first, end] = words_.starting(query.prefix(1));
  allowance_.spend((end - first) / kSignaturesPerWord);
  const uint32_t own = signatureOf(query.bytes());
  Growing<uint32_t> passed;
  for (uint32_t from = first / kBlock * kBlock, to; from < end; from = to) {
    to = std::min(end, (from / kWords + 1) * kWords);
    uint32_t marks[kWords / kBlock];
    const size_t blocks = blockCount(to - from);
    if (!words_.hasSignatures(from / kWords)) allowance_.spend(kWords / kNewSignaturesPerWord);
    kernels_.markNear(words_.signatures(from / kWords) + from % kWords, blocks, own, edits, marks);
    forEachBit(reinterpret_cast<const uint8_t*>(marks), blocks, [&, first = first, end = end](uint32_t offset) {
      if (from + offset - first < end - first) passed.push(from + offset);
    });
  }
  allowance_.spend(passed.size());
  const Spelling spelling(query.bytes());
  // An edit to a longer code point is several to its bytes.
  const bool canCount = query.bytes().size() == query.length() && query.length() <= EditCounter::kLongest;
  const EditCounter counter(canCount ? query.bytes() : " ");
  size_t next = 0;
  forEachWordOf([&] { return next < passed.size(); }, [&] { return passed[next++]; },
                [&](uint32_t ordinal, std::string_view word) {
                  if (canCount && counter.leastEditsTo(word) > edits && countPoints(word) == word.size()) return;
                  if (withinEdits(spelling.points(), Spelling(word).points(), edits)) add(word, ordinal);
                });
}

// The first letter is wrong, missing, one too many, or swapped with the second.
void Lexicon::addWithOtherFirstLetter(const KeyedWord& query) {
  const auto check = [&](uint32_t ordinal, std::string_view word) {
    if (word.empty() || !word.ends_with(query.tail())) return;
    const std::string_view tail = word.substr(nextPoint(word, 0));
    if ((tail == query.tail() || tail == query.bytes()) && query.another(word).isSpelt()) add(word, ordinal);
  };
  if (query.length() <= kMinFragment) forEachUnder(list_.wordsUnder(query.tailKey()), check);
  if (query.length() >= kMinFragment) forEachUnder(underRarestFragment(query, query.length() > kMinFragment), check);
  const KeyedWord rest = query.another(query.tail());
  if (!rest.isSpelt()) return;
  addWord(rest.bytes(), 0);
  addWord(std::string(rest.prefix(1)).append(query.prefix(1)).append(rest.tail()), 0);
}

void Lexicon::addHolding(const KeyedWord& query) {
  allowance_.spend(words_.size());
  for (uint32_t ordinal = 0; ordinal < words_.size(); ordinal++) {
    const std::string_view word = words_[ordinal];
    if (word.find(query.bytes(), 1) != word.npos) add(word, ordinal, query.length(), 0);
  }
}

void Lexicon::addSoundingLike(const KeyedWord& query) {
  const auto key = query.soundKey();
  if (!key) return;
  const Respelling wanted(query.bytes());
  forEachUnder(list_.wordsUnder(*key), [&](uint32_t ordinal, std::string_view word) {
    const Respelling other(word);
    const bool isAlike = word.size() >= 3 && other.skeleton() == wanted.skeleton();
    if (isAlike && withinEdits(wanted.sounds(), other.sounds(), 2)) add(word, ordinal);
  });
}

}  // namespace numen
