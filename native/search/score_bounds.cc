#include "search/score_bounds.h"

namespace numen {
namespace {

// A bitmap with at least one document in this many is stepped with vector instructions.
constexpr size_t kDocumentsPerDenseOne = 8;
// Postings are sparse where there are more than this many documents for each.
constexpr size_t kDocumentsPerSparseOne = 3;

// Each steps some of a group's documents, and returns the new end of the noted ones.
NUMEN_INLINE inline uint16_t* stepEach(const Stepping& given, const Postings& group, uint32_t most, uint16_t* noted) {
  const Stepping stepping = given;
  const auto step = [&](uint32_t document) NUMEN_INLINE {
    const auto [cell, isNoted] =
        stepCell(stepping, stepping.cells[document], stepping.levels[document & stepping.levelMask]);
    stepping.cells[document] = cell;
    *noted = static_cast<uint16_t>(document);
    noted += isNoted;
  };
  group.forEachDocument(step, most);
  return noted;
}

// This one leaves the levels out, as all the passes from the tag `firstUnscaled` on do.
NUMEN_INLINE inline uint16_t* stepUnscaled(const Stepping& stepping, uint32_t firstUnscaled, const Postings& group,
                                           uint32_t most, uint16_t* noted) {
  uint32_t* const cells = stepping.cells;
  const uint32_t first = std::min<uint32_t>(stepping.pairing == 0 ? stepping.paired : stepping.fresh, kMostBound);
  const uint32_t oldest = stepping.oldest << kBoundBits, firstCell = stepping.own << kBoundBits | first;
  const size_t isFirstNoted = first >= stepping.least;
  const auto step = [&](uint32_t document) NUMEN_INLINE {
    uint32_t cell = cells[document];
    *noted = static_cast<uint16_t>(document);
    // Most documents are met only once.
    if (cell < oldest) [[likely]] {
      cells[document] = firstCell;
      noted += isFirstNoted;
      return;
    }
    const uint32_t before = cell & kMostBound;
    if (cell >> kBoundBits < firstUnscaled) {
      // The other fields' sum is raised by as much as this field's level will lower it.
      const uint32_t level = std::max<uint32_t>(1, stepping.levels[document & stepping.levelMask]);
      cell += std::min<uint32_t>((before * kWholeLevel + level - 1) / level, kMostBound) - before;
    }
    cells[document] = cell = stepCell(stepping, cell, kWholeLevel).cell;
    noted += (before < stepping.least) & ((cell & kMostBound) >= stepping.least);
  };
  group.forEachDocument(step, most);
  return noted;
}

// The steps of one pass, for each similarity and count. It remembers the latest.
class PassSteps {
 public:
  // `units` are those of a step at the highest level.
  PassSteps(const Term& term, const Reading& reading, double saturation, double nearShare, double units, CountCode code,
            bool knowsRepeats, uint32_t leastStep)
      : weight_(static_cast<float>(term.weight * units)),
        exactWeight_(static_cast<float>(term.exactWeight * units)),
        leadWeight_(static_cast<float>(term.leadWeight * units)),
        pairs_(static_cast<float>(reading.pairs * units)),
        phrases_(static_cast<float>(reading.phrases * units)),
        saturation_(static_cast<float>(saturation)),
        nearShare_(term.prefersExact ? static_cast<float>(nearShare) : 1),
        code_(code),
        knowsRepeats_(knowsRepeats),
        leastStep_(leastStep) {}

  // A count of 0 stands for completions, which count once however many there are.
  NUMEN_INLINE void set(Stepping& stepping, uint32_t similarity, uint32_t code) {
    const size_t slot = code % kSlots;
    const uint64_t key = uint64_t{code} << 8 | similarity;
    if (std::exchange(keys_[slot], key) != key) known_[slot] = stepsOf(similarity, code);
    stepping.again = known_[slot].again;
    stepping.paired = known_[slot].paired;
    stepping.fresh = known_[slot].fresh;
  }

 private:
  static constexpr size_t kSlots = 8;

  struct Steps {
    uint32_t again, paired, fresh;
  };

  Steps stepsOf(uint32_t wholeSimilarity, uint32_t code) const {
    const float similarity = static_cast<float>(wholeSimilarity) / kFullSimilarity;
    const float share = similarity == 1 ? 1 : similarity * nearShare_, count = static_cast<float>(code_.countOf(code));
    const float bonus =
        (similarity == 1 ? exactWeight_ * curve(count) : 0) + (code_.isInLead(code) ? leadWeight_ * share : 0);
    const float fresh = weight_ * curve(share * std::max(count, 1.0f)) + bonus;
    const uint32_t paired = toStep(fresh + pairs_ * similarity + phrases_);
    // A more similar word came first, so this one starts some way up the saturation curve.
    const float rise = curve(share * (count + 1)) - curve(share);
    return {knowsRepeats_ ? toStep(weight_ * rise + bonus) : paired, paired, toStep(fresh)};
  }

  float curve(float count) const { return count * (saturation_ + 1) / (count + saturation_); }
  uint32_t toStep(float value) const { return value > 0 ? static_cast<uint32_t>(value) + 1 : leastStep_; }

  float weight_, exactWeight_, leadWeight_, pairs_, phrases_, saturation_, nearShare_;
  CountCode code_;
  bool knowsRepeats_;
  uint32_t leastStep_;
  uint64_t keys_[kSlots] = {};
  Steps known_[kSlots];
};

}  // namespace

ScoreBounds::ScoreBounds(const SegmentSearch& search, double saturation, std::span<const FieldHere> fields,
                         double reach, const ReadingOrder& order)
    : search_(search), saturation_(saturation), fields_(fields), order_(order), cells_(Cells::ofThisThread()) {
  double most = 0;
  for (const Reading& reading : order.readings) most += reading.most() * reach;
  units_ = most > 0 ? kMostBound / 2 / most : 1;
  for (const Reading& reading : std::span(order.readings).first(order.essential))
    mostEssential_ += reading.most() * reach * units_;
  perUnit_ = static_cast<float>(kMargin / units_);
  const size_t passes = order.readings.size() * fields.size();
  while (passes >> tagShift_ >= Cells::kMostTags) tagShift_++;
  oldest_ = cells_.start(static_cast<uint32_t>(passes >> tagShift_) + 1);
}

// The essential terms are read a field at a time, and each deferred one in all the fields.
uint32_t ScoreBounds::tagOf(size_t reading, size_t field) const {
  const size_t pass =
      reading < order_.essential ? field * order_.essential + reading : reading * fields_.size() + field;
  return oldest_ + static_cast<uint32_t>(pass >> tagShift_);
}

// Calls `read(stepping, group)` for each group of a term in a field. No group stands for every document. Once that has
// returned false, no further word is read.
template <typename Read>
void ScoreBounds::readPass(size_t at, size_t fieldAt, Read read) {
  const Reading& reading = order_.readings[at];
  const FieldHere& field = fields_[fieldAt];
  const Term& term = search_.terms[reading.term];
  if (!term.isIn(field.field)) return;
  const PlacedTerm& placed = search_.placed[reading.term];
  const SegmentScope& scope = search_.scope;
  // A term that earns nothing alone must still lead to the documents where a deferred one may complete its phrase.
  PassSteps steps(term, reading, saturation_, field.nearShare,
                  units_ * field.reach * kWholeLevel / ScaleLevels::kHighest, scope.countCode, tagShift_ == 0,
                  order_.essential < order_.readings.size());
  const uint32_t own = tagOf(at, fieldAt);
  // Any document may have a partner that was never read.
  const bool mayAllPair = reading.partner == at || readCount_ < at;
  const uint32_t pairing = mayAllPair                               ? 0
                           : reading.partner == Reading::kNoPartner ? own
                                                                    : tagOf(reading.partner, fieldAt);
  Stepping stepping{cells_.cells, field.levels, field.levelMask, own, pairing, oldest_, 0, 0, 0, least_};
  const uint32_t completion = placed.hasCompletions() ? term.completions->similarity : 0;
  const PlacedWord *word = placed.words.data(), *const end = word + placed.words.size();
  // The most similar go first. Spelling words come last, and only ever lower a score.
  for (uint32_t completing = placed.first, goesOn = true; goesOn;) {
    const bool isWord = word < end && word->similarity > (completing < placed.end ? completion : 0);
    if (!isWord && completing == placed.end) return;
    if (!isWord && placed.completesEverywhere) {
      steps.set(stepping, completion, CountCode::kLead);
      goesOn = read(stepping, nullptr);
      completing = placed.end;
      continue;
    }
    const uint32_t similarity = isWord ? word->similarity : completion, codeMask = isWord ? ~0u : CountCode::kLead;
    Postings group = scope.segment.wordPostings(isWord ? word++->ordinal : completing++);
    while (group.next() && group.field <= field.field) {
      if (group.field != field.field) continue;
      steps.set(stepping, similarity, group.count & codeMask);
      goesOn = read(stepping, &group);
    }
  }
}

// Where postings are few, each would miss the cache for its document's level, and few of those documents are noted.
bool ScoreBounds::isSparse(uint32_t mostPerGroup) const {
  size_t postings = 0;
  for (const Reading& reading : std::span(order_.readings).first(order_.essential)) {
    const PlacedTerm& placed = search_.placed[reading.term];
    if (placed.completesEverywhere) return false;
    postings += std::min<size_t>(placed.documents, mostPerGroup);
  }
  return tagShift_ == 0 && postings * kDocumentsPerSparseOne < search_.scope.segment.documentCount();
}

// Gives the new end of the noted documents, of which some have then fallen short.
uint16_t* ScoreBounds::applyLevels(uint32_t firstUnscaled, std::span<const NamedDocument> named, uint16_t* end) {
  constexpr size_t kPrefetched = 24;
  const uint8_t* const levels = fields_.back().levels;
  const uint32_t levelMask = fields_.back().levelMask, least = least_;
  const auto apply = [&](uint32_t document) {
    uint32_t& cell = cells_.cells[document];
    const uint32_t sum = cell & kMostBound;
    // A sum that has stopped at the most would be no bound if it were lowered.
    const bool isScaled = (cell >> kBoundBits < firstUnscaled) | (sum == kMostBound);
    const uint32_t bound = isScaled ? sum : scaled(sum, levels[document & levelMask]);
    cell -= sum - bound;
    return bound;
  };
  for (const NamedDocument& item : named) {
    if (cells_.boundOf(item.document) < least) apply(item.document);
  }
  uint16_t *const noted = cells_.noted, *kept = noted;
  const size_t count = end - noted;
  for (size_t at = 0; at < count + kPrefetched; at++) {
    if (at < count) prefetch(levels + (noted[at] & levelMask));
    if (at < kPrefetched) continue;
    *kept = noted[at - kPrefetched];
    kept += apply(*kept) >= least;
  }
  return kept;
}

std::span<const uint16_t> ScoreBounds::readEssential(double least, std::span<const NamedDocument> named,
                                                     uint32_t mostPerGroup) {
  least_ = static_cast<uint32_t>(std::clamp<double>(least * units_ / kMargin / kMargin, 1, kMostBound));
  readCount_ = order_.essential;
  const SegmentScope& scope = search_.scope;
  const size_t leastDense = scope.segment.documentCount() / kDocumentsPerDenseOne;
  const bool sparse = isSparse(mostPerGroup);
  const uint32_t firstUnscaled = oldest_ + static_cast<uint32_t>((fields_.size() - 1) * order_.essential);
  for (size_t line = 0; !sparse && line < scope.segment.documentCount(); line += 64)
    prefetch(fields_.back().levels + line);
  uint16_t* noted = cells_.noted;
  for (size_t field = 0; field < fields_.size(); field++) {
    const bool isUnscaled = sparse && field + 1 == fields_.size();
    for (size_t at = 0; at < order_.essential; at++) {
      const Reading& reading = order_.readings[at];
      const PlacedTerm& placed = search_.placed[reading.term];
      // A document is in one group of a word. So where the term has no other, a group that adds too little can be left
      // out.
      const bool isLone = named.empty() && placed.words.size() == 1 && !placed.hasCompletions();
      const double ownMost = reading.most() * fields_[field].reach * units_;
      const auto leastStep =
          static_cast<uint32_t>(isLone ? std::max(0.0, least_ / kMargin - mostEssential_ + ownMost) : 0);
      const uint16_t* const before = noted;
      readPass(at, field, [&](const Stepping& stepping, const Postings* group) {
        if (group && stepping.paired < leastStep) return true;
        if (isUnscaled) {
          noted = stepUnscaled(stepping, firstUnscaled, *group, mostPerGroup, noted);
        } else if (!group || (group->dense && std::min(group->size, mostPerGroup) >= leastDense)) {
          noted = scope.kernels.stepBitmap(stepping, group ? group->data : nullptr, scope.segment.blocks(), noted);
        } else {
          noted = stepEach(stepping, *group, mostPerGroup, noted);
        }
        return static_cast<size_t>(noted - before) < mostPerGroup / 2;
      });
    }
  }
  return {cells_.noted, sparse ? applyLevels(firstUnscaled, named, noted) : noted};
}

void ScoreBounds::readDeferred(size_t reading, std::span<const uint16_t> documents) {
  uint32_t* const kept = cells_.marks;
  std::fill_n(kept, search_.scope.segment.blocks(), 0);
  for (const uint32_t document : documents) kept[document / 32] |= 1u << document % 32;
  const auto step = [](const Stepping& stepping, uint32_t document) {
    stepping.cells[document] =
        stepCell(stepping, stepping.cells[document], stepping.levels[document & stepping.levelMask]).cell;
  };
  for (size_t field = 0; field < fields_.size(); field++) {
    readPass(reading, field, [&](const Stepping& stepping, const Postings* group) {
      if (group && !group->dense) {
        group->forEachDocument([&](uint32_t document) {
          if (kept[document / 32] >> document % 32 & 1) [[unlikely]]
            step(stepping, document);
        });
        return true;
      }
      for (const uint32_t document : documents) {
        if (!group || group->data[document / 8] >> document % 8 & 1) step(stepping, document);
      }
      return true;
    });
  }
  readCount_ += readCount_ == reading;
}

}  // namespace numen
