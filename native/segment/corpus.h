#pragma once

#include <array>
#include <functional>
#include <map>
#include <vector>

#include "analysis/string_table.h"
#include "analysis/tokens.h"
#include "platform/growing.h"
#include "segment/sorted_words.h"

namespace numen {

// A bit for each document. As a mask, an empty one stands for all documents.
using Bitmap = std::vector<uint32_t>;

inline bool hasBit(const Bitmap& bits, uint32_t position) { return bits[position / 32] >> (position % 32) & 1; }

// Marks a place as lying in its field's lead.
inline constexpr uint32_t kInLead = 1 << 24;
// Marks it as the first word of a name.
inline constexpr uint32_t kStartsName = 1 << 25;

// Where each word occurs: `places` holds field << 16 | document, once for each occurrence, in document order.
struct Occurrences {
  std::vector<uint32_t> starts;
  Growing<uint32_t> places;

  std::span<const uint32_t> of(uint32_t word) const {
    return places.view().subspan(starts[word], starts[word + 1] - starts[word]);
  }
};

// The documents of one new segment, over one word list. Tokens here go by first appearance, however the documents were
// batched, and the segment gets them by frequency. Ordinals go by sorted order, which keeps a word's forms together.
class Corpus {
 public:
  // Appends the live documents of a source. Sources with the same `wordList` continue one list of words.
  void add(const TokenSource& source, size_t wordList, uint32_t count, const Bitmap& live);
  // Call once, after the last `add`.
  void finish();

  uint32_t wordCount() const { return static_cast<uint32_t>(wordOffsets.size() - 1); }
  std::string_view word(uint32_t ordinal) const {
    return {wordBytes.data() + wordOffsets[ordinal], wordOffsets[ordinal + 1] - wordOffsets[ordinal]};
  }

  // Calls `visit(field, units)` for each text of a document that is short enough to be a name.
  void forEachName(uint32_t document, const std::function<void(uint32_t, Units)>& visit) const;
  // For a token of the streams here.
  std::string_view wordOfToken(uint32_t token) const { return word(tokenWords[rankedTokens[token] - kFirstWord]); }

  Occurrences roomForOccurrences() const;
  // One fills each word's room from its start, and the other from its end, so two threads can share the documents
  // without knowing where they will meet. Places get those of the `marks` that hold for them.
  void invertUpTo(uint32_t end, uint32_t marks, Occurrences& occurrences) const;
  void invertFrom(uint32_t first, uint32_t marks, Occurrences& occurrences) const;

  uint32_t documentCount = 0, totalLength = 0;
  Growing<char> wordBytes;
  std::vector<uint32_t> wordOffsets{0}, tokenOffsets{0};
  // The tokens that the segment gets: by ordinal, each with its mark if it is only an extra word; and by token here.
  std::vector<uint32_t> wordTokens, rankedTokens;
  // The ordinals, in the order of those tokens.
  std::vector<uint32_t> tokenWords;
  Growing<uint16_t> tokens;
  Growing<uint8_t> vectors;
  // The numbers of the fields in use, ascending.
  std::vector<uint32_t> fields;
  // By field number, each document's number of words.
  std::array<std::vector<uint32_t>, kMaxFields> lengths;

 private:
  // What a source's token has become here, and how often it came. Together, they cost one cache miss. Until it has
  // come, `token` is its word's number in `known_`, or 0.
  struct Renumbered {
    uint32_t token, count;
  };

  void addDocument(const TokenSource& source, Units units, std::span<Renumbered> renumbered);
  std::span<Renumbered> renumberingOf(const TokenSource& source, size_t wordList);
  uint32_t tokenOf(const TokenSource& source, uint32_t sourceToken, uint32_t knownNumber);
  void sortWords();
  void rankWords();
  bool startsName(const uint16_t* at, const uint16_t* end, uint32_t place) const;
  template <typename Visit>
  void forEachPlace(uint32_t document, uint32_t marks, Visit visit) const;

  bool hasArrays_ = false;
  std::map<size_t, std::vector<Renumbered>> renumberings_;
  // Filled once there is a second word list, since no word repeats within one.
  StringTable known_;
  // By number in `known_`: the word's token, or 0.
  Growing<uint32_t> knownTokens_{1, 0};
  // By ordinal, a word's place in token order.
  std::vector<uint32_t> numbers_;
  // In token order.
  Growing<uint32_t> frequencies_, extraCounts_;
};

}  // namespace numen
