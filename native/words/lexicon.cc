#include "words/lexicon.h"

#include "analysis/signature.h"
#include "words/word_walk.h"

namespace numen {
namespace {

// Sieving this many signatures costs as much as reading one word.
constexpr size_t kSignaturesPerWord = 32;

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

void Lexicon::addFamily(const KeyedWord& query, uint32_t reach) {
  if (reachesOnlyItself(query.length(), reach)) return addWord(query.bytes(), query.length());
  const std::string_view prefix = searchedPrefix(query, reach);
  const auto check = [&](uint32_t ordinal, std::string_view word) {
    if (const auto overlap = overlapOf(query, word, reach)) add(word, ordinal, overlap->shared, overlap->anchors);
  };
  for (uint32_t ordinal = words_.firstFrom(prefix); ordinal < words_.size(); ordinal++) {
    const std::string_view word = words_[ordinal];
    if (sharedBytes(word, prefix) < prefix.size()) break;
    allowance_.spend(1);
    check(ordinal, word);
  }
  if (!reachesInside(query.length(), reach)) return;
  std::optional<KeyList> rarest;
  for (uint32_t start = 0; start + kMinFragment <= query.length(); start++) {
    const KeyList keyed = list_.wordsUnder(query.fragmentKey(start));
    if (keyed.empty()) return;
    if (!rarest || keyed.byteLength() < rarest->byteLength()) rarest.emplace(keyed);
  }
  forEachUnder(*rarest, [&](uint32_t ordinal, std::string_view word) {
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
    kernels_.markNear(words_.signatures(from / kWords) + from % kWords, blocks, own, edits, marks);
    forEachBit(reinterpret_cast<const uint8_t*>(marks), blocks, [&, first = first, end = end](uint32_t offset) {
      if (from + offset - first < end - first) passed.push(from + offset);
    });
  }
  allowance_.spend(passed.size());
  const Spelling spelling(query.bytes());
  const bool isAscii = query.bytes().size() == query.length();
  size_t next = 0;
  forEachWordOf([&] { return next < passed.size(); }, [&] { return passed[next++]; },
                [&](uint32_t ordinal, std::string_view word) {
                  const bool isNear = isAscii && countPoints(word) == word.size()
                                          ? withinEdits(query.bytes(), word, edits)
                                          : withinEdits(spelling.points(), Spelling(word).points(), edits);
                  if (isNear) add(word, ordinal);
                });
}

// The first letter is wrong, missing, one too many, or swapped with the second.
void Lexicon::addWithOtherFirstLetter(const KeyedWord& query) {
  for (const std::string_view tail : {query.tail(), query.bytes()}) {
    forEachUnder(list_.wordsUnder(query.tailKey(tail)), [&](uint32_t ordinal, std::string_view word) {
      if (word.ends_with(tail) && query.another(word).tail() == tail && query.another(word).isSpelt())
        add(word, ordinal);
    });
  }
  const KeyedWord rest = query.another(query.tail());
  if (!rest.isSpelt()) return;
  addWord(rest.bytes(), 0);
  addWord(std::string(rest.prefix(1)).append(query.prefix(1)).append(rest.tail()), 0);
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
