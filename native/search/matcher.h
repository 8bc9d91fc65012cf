#pragma once

#include <map>

#include "search/name_finder.h"
#include "search/name_scorer.h"
#include "search/segment_search.h"

namespace numen {

// The documents of a segment that may meet a condition. Here an empty bitmap holds none.
struct Candidates {
  Bitmap possible;
  // Those of them that only their token streams can settle.
  Bitmap doubtful;
  // About how many are possible, where they are few.
  size_t count = 0;
};

// Which documents of a segment meet a condition. The postings give the candidates. Only a token stream shows whether
// words stand in order, so that is checked for one document at a time, and a ranking asks about few.
class Matcher {
 public:
  // How many of the matches will be asked for.
  enum class Wanted { kFew, kAll };

  Matcher(SegmentSearch& search, Wanted wanted) : search_(search), wanted_(wanted) {}

  // Those under the mask.
  Candidates candidates(const Condition& condition);
  // Call only for a doubtful candidate of the condition. `found` are its occurrences.
  bool meets(const Condition& condition, uint32_t document, std::span<const Occurrence> found);
  Bitmap all(const Condition& condition);
  bool any(const Condition& condition);

 private:
  // Most conditions rule out nearly every block by their rarest word. The bitmaps of these have only the other blocks.
  Candidates candidatesInBlocks(const Condition& condition);
  Candidates narrow(const Condition& condition, const Candidates& among);
  Candidates withAll(std::span<const Condition> parts, const Candidates& among);
  Candidates withAny(std::span<const Condition> parts, const Candidates& among);
  Candidates withPhrase(const Phrase& phrase, const Candidates& among);
  Candidates withName(const Condition& condition, const Candidates& among);
  void markHolders(uint32_t term, Bitmap& bits) const;

  // Calls `visit(part)` for some phrases and names, of which any match has one. False if there are none such.
  template <typename Visit>
  bool forEachSure(const Condition& condition, Visit visit) const;
  void chooseBlocks(const Condition& condition);
  uint32_t rarestOf(const Phrase& phrase) const;
  const std::vector<NamedDocument>& namedBy(const Condition& condition);
  bool isWorthReading(uint32_t term, size_t candidates) const;
  bool holds(const Condition& condition, uint32_t document, std::span<const Occurrence> found);
  template <typename Visit>
  void forEachDocument(const Bitmap& bits, Visit visit) const;

  SegmentSearch& search_;
  Wanted wanted_;
  NameScorer names_;
  // Ascending.
  Growing<uint16_t> blocks_;
  std::map<const Condition*, std::vector<NamedDocument>> named_;
  // By term, one more than the position of its last occurrence in the document; and by occurrence, of the one before.
  std::vector<uint32_t> lastOccurrences_, earlierOccurrences_;
};

// Every document under the mask that has one of the features.
Bitmap matchSegment(const SegmentScope& scope, const PaperQuery& query);

}  // namespace numen
