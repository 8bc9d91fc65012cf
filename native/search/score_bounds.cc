#include "search/score_bounds.h"

#include "search/posting_batch.h"

namespace numen {
namespace {

// A bitmap with at least one document in this many is stepped with vector instructions.
constexpr size_t kDocumentsPerDenseOne = 8;

// The steps of one pass, for each similarity and count.
class PassSteps {
 public:
  // `units` are those of a step at the highest level.
  PassSteps(const Term& term, const Reading& reading, double saturation, double nearShare, double units,
            bool knowsRepeats, uint32_t leastStep)
      : weight_(static_cast<float>(term.weight * units)),
        exactWeight_(static_cast<float>(term.exactWeight * units)),
        leadWeight_(static_cast<float>(term.leadWeight * units)),
        pairs_(static_cast<float>(reading.pairs * units)),
        phrases_(static_cast<float>(reading.phrases * units)),
        saturation_(static_cast<float>(saturation)),
        nearShare_(term.prefersExact ? static_cast<float>(nearShare) : 1),
        knowsRepeats_(knowsRepeats),
        leastStep_(leastStep) {}

  // A count of 0 stands for completions, which count once however many there are.
  void set(Stepping& stepping, uint32_t wholeSimilarity, uint32_t wholeCount, bool isInLead) const {
    const float similarity = static_cast<float>(wholeSimilarity) / kFullSimilarity;
    const float share = similarity == 1 ? 1 : similarity * nearShare_, count = static_cast<float>(wholeCount);
    const float bonus = (similarity == 1 ? exactWeight_ * curve(count) : 0) + (isInLead ? leadWeight_ * share : 0);
    const float fresh = weight_ * curve(share * std::max(count, 1.0f)) + bonus;
    stepping.fresh = toStep(fresh);
    stepping.paired = toStep(fresh + pairs_ * similarity + phrases_);
    // A more similar word came first, so this one starts some way up the saturation curve.
    const float rise = curve(share * (count + 1)) - curve(share);
    stepping.again = knowsRepeats_ ? toStep(weight_ * rise + bonus) : stepping.paired;
  }

 private:
  float curve(float count) const { return count * (saturation_ + 1) / (count + saturation_); }
  uint32_t toStep(float value) const { return value > 0 ? static_cast<uint32_t>(value) + 1 : leastStep_; }

  float weight_, exactWeight_, leadWeight_, pairs_, phrases_, saturation_, nearShare_;
  bool knowsRepeats_;
  uint32_t leastStep_;
};

// The steps that a batch knows: for the last similarity, those of the commonest counts.
class StepKinds {
 public:
  StepKinds(const PassSteps& steps, CountCode code, PostingBatch& batch) : steps_(steps), code_(code), batch_(batch) {}

  // A count of 0 stands for completions.
  NUMEN_INLINE size_t kindOf(uint32_t similarity, uint32_t code) {
    const size_t slot = code % kSlots;
    if (keys_[slot] != (uint64_t{code} << 8 | similarity)) learn(slot, similarity, code);
    return kinds_[slot];
  }

 private:
  static constexpr size_t kSlots = 16;

  void learn(size_t slot, uint32_t similarity, uint32_t code) {
    if (count_ == PostingBatch::kKinds) {
      batch_.flush();
      std::ranges::fill(keys_, count_ = 0);
    }
    Stepping stepping{};
    steps_.set(stepping, similarity, code_.countOf(code), code_.isInLead(code));
    batch_.setSteps(count_, stepping);
    keys_[slot] = uint64_t{code} << 8 | similarity;
    kinds_[slot] = count_++;
  }

  const PassSteps& steps_;
  CountCode code_;
  PostingBatch& batch_;
  uint64_t keys_[kSlots] = {};
  uint8_t kinds_[kSlots], count_ = 0;
};

}  // namespace

ScoreBounds::ScoreBounds(const SegmentSearch& search, double saturation, std::span<const FieldHere> fields,
                         double reach, const ReadingOrder& order)
    : search_(search),
      saturation_(saturation),
      fields_(fields),
      order_(order),
      cells_(Cells::ofThisThread()),
      noted_(cells_.noted) {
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

// `among` has the documents of a deferred reading.
void ScoreBounds::readPass(size_t at, size_t fieldAt, std::span<const uint16_t> among) {
  const Reading& reading = order_.readings[at];
  const FieldHere& field = fields_[fieldAt];
  const Term& term = search_.terms[reading.term];
  if (!term.isIn(field.field)) return;
  const PlacedTerm& placed = search_.placed[reading.term];
  const SegmentScope& scope = search_.scope;
  const bool isDeferred = at >= order_.essential;
  // A term that earns nothing alone must still lead to the documents where a deferred one may complete its phrase.
  const PassSteps steps(term, reading, saturation_, field.nearShare, units_ * field.reach * 256 / ScaleLevels::kHighest,
                        tagShift_ == 0, order_.essential < order_.readings.size());
  const uint32_t own = tagOf(at, fieldAt);
  // Any document may have a partner that was never read.
  const bool mayAllPair = reading.partner == at || readCount_ < at;
  const uint32_t pairing = mayAllPair                               ? 0
                           : reading.partner == Reading::kNoPartner ? own
                                                                    : tagOf(reading.partner, fieldAt);
  PostingBatch batch({cells_.cells, field.levels, field.levelMask, own, pairing, oldest_, 0, 0, 0, least_},
                     isDeferred ? cells_.kept : nullptr, noted_);
  StepKinds kinds(steps, scope.countCode, batch);
  // No bits stand for every document.
  const auto addDense = [&](const uint8_t* bits, size_t kind) {
    if (isDeferred) {
      return batch.addEach(kind, [&](auto visit) {
        for (const uint32_t document : among) {
          if (!bits || bits[document / 8] >> document % 8 & 1) visit(document);
        }
      });
    }
    batch.flush();
    noted_ = scope.kernels.stepBitmap(batch.steppingOf(kind), bits, scope.segment.blocks(), noted_);
  };
  // A document is in one group of a word. So where the term has no other, a group that adds too little can be left out.
  const bool isLone = !isDeferred && !boundsAll_ && placed.words.size() == 1 && !placed.hasCompletions();
  const double leastStep = isLone ? least_ / kMargin - mostEssential_ + reading.most() * field.reach * units_ : 0;
  const auto readWord = [&](uint32_t ordinal, uint32_t similarity, uint32_t codeMask) {
    for (Postings group = scope.segment.wordPostings(ordinal); group.next() && group.field <= field.field;) {
      if (group.field != field.field || group.size > largest_) continue;
      const size_t kind = kinds.kindOf(similarity, group.count & codeMask);
      if (group.size >= kLeastPacked && batch.steppingOf(kind).paired < leastStep) continue;
      if (group.dense && (isDeferred || group.size * kDocumentsPerDenseOne >= scope.segment.documentCount())) {
        addDense(group.data, kind);
      } else {
        batch.add(group, kind);
      }
    }
  };
  const uint32_t completion = placed.hasCompletions() ? term.completions->similarity : 0;
  auto word = placed.words.begin();
  for (; word != placed.words.end() && word->similarity > completion; word++)
    readWord(word->ordinal, word->similarity, ~0u);
  if (placed.completesEverywhere) {
    addDense(nullptr, kinds.kindOf(completion, CountCode::kLead));
  } else {
    for (uint32_t ordinal = placed.first; ordinal < placed.end; ordinal++)
      readWord(ordinal, completion, CountCode::kLead);
  }
  // Spelling words come last, and only ever lower a score.
  for (; word != placed.words.end() && word->similarity > 0; word++) readWord(word->ordinal, word->similarity, ~0u);
  batch.flush();
}

std::span<const uint16_t> ScoreBounds::readEssential(double least, bool boundsAll, uint32_t largest) {
  least_ = static_cast<uint32_t>(std::clamp<double>(least * units_ / kMargin / kMargin, 1, kMostBound));
  boundsAll_ = boundsAll;
  largest_ = largest;
  readCount_ = order_.essential;
  for (size_t field = 0; field < fields_.size(); field++) {
    for (size_t reading = 0; reading < order_.essential; reading++) readPass(reading, field, {});
  }
  return {cells_.noted, noted_};
}

void ScoreBounds::readDeferred(size_t reading, std::span<const uint16_t> documents) {
  std::fill_n(cells_.kept, search_.scope.segment.blocks(), 0);
  for (const uint32_t document : documents) cells_.kept[document / 32] |= 1u << document % 32;
  for (size_t field = 0; field < fields_.size(); field++) readPass(reading, field, documents);
  readCount_ += readCount_ == reading;
}

}  // namespace numen
