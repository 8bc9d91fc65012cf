#include "search/lexicon.h"

#include "search/one_edit_sieve.h"
#include "search/word_walk.h"

namespace numen {
namespace {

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

// A bit for each kind of code point in a word, by its last byte. An edit adds at most one bit, and removes at most one.
uint32_t lettersOf(std::string_view word) {
  uint32_t letters = 0;
  for (size_t at = 0; at < word.size(); at++) {
    const bool endsPoint = at + 1 == word.size() || !continuesPoint(word[at + 1]);
    letters |= uint32_t{endsPoint} << (word[at] & 31);
  }
  return letters;
}

bool hasMoreBits(uint32_t bits, int most) {
  for (; most > 0; most--) bits &= bits - 1;
  return bits != 0;
}

bool isAnyWord(uint32_t) { return true; }

void removeRepeats(std::vector<uint32_t>& ordinals) {
  std::sort(ordinals.begin(), ordinals.end());
  ordinals.erase(std::unique(ordinals.begin(), ordinals.end()), ordinals.end());
}

}  // namespace

template <typename Visit>
void Lexicon::forEachWithPrefix(std::string_view prefix, size_t most, Visit visit) const {
  for (uint32_t ordinal = segment_.firstWordFrom(prefix); ordinal < segment_.wordCount() && most > 0;
       ordinal++, most--) {
    const std::string_view word = segment_.word(ordinal);
    if (!word.starts_with(prefix)) return;
    visit(ordinal, word);
  }
}

// In ascending order, and each once. Reading a word misses the cache twice, so they are read some at a time.
template <typename IsWanted, typename Visit>
void Lexicon::forEachUnder(uint32_t key, IsWanted isWanted, Visit visit) const {
  constexpr size_t kWindow = 32;
  uint32_t ordinals[kWindow];
  std::string_view words[kWindow];
  for (KeyList list = segment_.wordsUnder(key); !list.empty();) {
    size_t count = 0;
    while (!list.empty() && count < kWindow) {
      ordinals[count] = list.takeOrdinal();
      count += isWanted(ordinals[count]);
    }
    for (size_t i = 0; i < count; i++) prefetch((words[i] = segment_.word(ordinals[i])).data());
    for (size_t i = 0; i < count; i++) visit(ordinals[i], words[i]);
  }
}

void Lexicon::forEachMatch(const KeyedWord& query, uint32_t reach,
                           const std::function<void(uint32_t, const Overlap&)>& visit) const {
  if (reach & (Reach::kBeginnings | Reach::kMisspelt)) {
    const WordWalk::Wanted wanted{reach == Reach::kBeginnings, (reach & Reach::kCompletions) != 0,
                                  (reach & Reach::kMisspelt) != 0};
    for (const WordWalk::Found& found : WordWalk::along(segment_, query.bytes(), wanted)) {
      visit(found.ordinal,
            {0, Anchor::kStart | (found.isEqual ? Anchor::kEnd : 0), countPoints(segment_.word(found.ordinal))});
    }
    return;
  }
  const std::string_view prefix = searchedPrefix(query, reach);
  const auto check = [&](uint32_t ordinal, std::string_view word) {
    if (const auto overlap = overlapOf(query, word, reach)) visit(ordinal, *overlap);
  };
  const bool wordAlone = reach == Reach::kExact || (query.length() < 3 && !(reach & Reach::kCompletions));
  forEachWithPrefix(prefix, wordAlone ? 1 : SIZE_MAX, check);
  if (!reachesInside(query.length(), reach)) return;
  forEachUnder(rarestFragment(query), isAnyWord, [&](uint32_t ordinal, std::string_view word) {
    if (word.find(query.bytes()) != word.npos && !word.starts_with(prefix)) check(ordinal, word);
  });
}

std::vector<uint32_t> Lexicon::near(const KeyedWord& query, uint32_t nearness) const {
  if (!query.isSpelt()) return {};
  std::vector<uint32_t> ordinals = nearness == Nearness::kSound ? soundingLike(query) : editsAway(query, nearness);
  removeRepeats(ordinals);
  return ordinals;
}

WordRun Lexicon::longerWords(std::string_view word, const Bitmap& mask, const std::optional<FieldSet>& fields) const {
  auto [first, end] = segment_.wordsStarting(word);
  if (first < end && segment_.word(first) == word) first++;
  WordRun run{first, end - first, 0, 0, 0};
  for (uint32_t ordinal = first; ordinal < end; ordinal++) {
    const auto [documents, occurrences] = segment_.statisticsOf(ordinal);
    run.documents += documents;
    run.occurrences += occurrences;
    if (run.holders == 0) run.holders = countHolders(segment_, ordinal, mask, fields);
  }
  return run;
}

uint32_t Lexicon::rarestFragment(const KeyedWord& query) const {
  std::pair<size_t, uint32_t> rarest{SIZE_MAX, 0};
  for (uint32_t start = 0; start + kMinFragment <= query.length(); start++) {
    const uint32_t key = query.fragmentKey(start);
    rarest = std::min(rarest, {segment_.wordsUnder(key).byteLength(), key});
  }
  return rarest.second;
}

std::vector<uint32_t> Lexicon::editsAway(const KeyedWord& query, int edits) const {
  const Spelling spelling(query.bytes());
  const int queryLength = static_cast<int>(query.length());
  std::vector<uint32_t> found;
  const uint32_t queryLetters = lettersOf(query.bytes());
  const OneEditSieve sieve(query.bytes(), segment_.wordSamples());
  const auto mayBeNear = [&](uint32_t ordinal) { return edits > 1 || sieve.passes(ordinal); };
  const auto check = [&](uint32_t ordinal, std::string_view word) {
    const uint32_t letters = lettersOf(word);
    if (hasMoreBits(letters & ~queryLetters, edits) || hasMoreBits(queryLetters & ~letters, edits)) return;
    const Spelling other(word);
    const bool isFiled = static_cast<int>(other.points().size()) >= 3 * edits;
    if (isFiled && withinEdits(spelling.points(), other.points(), edits) && query.another(word).isSpelt()) {
      found.push_back(ordinal);
    }
  };
  for (int length = std::max(3 * edits, queryLength - edits); length <= queryLength + edits; length++) {
    for (int part = 0; part <= edits; part++) {
      // The first part cannot move, and the last moves with the end of the word.
      const int least = part == 0 ? 0 : part == edits ? queryLength - length : -1;
      const int most = part == 0 || part == edits ? least : 1;
      for (int shift = least; shift <= most; shift++) {
        if (const auto key = query.partKey(length, edits, part, shift)) forEachUnder(*key, mayBeNear, check);
      }
    }
  }
  return found;
}

std::vector<uint32_t> Lexicon::soundingLike(const KeyedWord& query) const {
  std::vector<uint32_t> found;
  const auto key = query.soundKey();
  if (!key) return found;
  const Respelling wanted(query.bytes());
  forEachUnder(*key, isAnyWord, [&](uint32_t ordinal, std::string_view word) {
    const Respelling other(word);
    const bool isAlike = word.size() >= 3 && other.skeleton() == wanted.skeleton();
    if (isAlike && withinEdits(wanted.sounds(), other.sounds(), 2)) found.push_back(ordinal);
  });
  return found;
}

}  // namespace numen
