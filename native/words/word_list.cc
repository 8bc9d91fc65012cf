#include "words/word_list.h"

namespace numen {

WordList::WordList(ListedSegments listed, const Segments& segments)
    : reader_(std::move(listed.list)),
      positions_(std::move(listed.positions)),
      segments_(segments),
      words_(positions_.size() == 1 ? segments.at(positions_[0])->words() : reader_->words()),
      keyOffsets_(reader_->tableOf(Section::kKeyOffsets)),
      documentSums_(reader_->tableOf(Section::kDocumentSums)),
      repeatSums_(reader_->tableOf(Section::kRepeatSums)),
      placementOffsets_(reader_->tableOf(Section::kPlacementOffsets)),
      isWhole_(std::ranges::count(positions_, ListedSegments::kGone) == 0) {
  if (documentSums_.size() != words_.size() + 1) reader_->pages().fail("it is not the word list of its segments");
  for (const uint32_t position : positions_) {
    if (position != ListedSegments::kGone && position >= segments.size())
      throw std::invalid_argument("A word list names no segment");
  }
}

KeyList WordList::wordsUnder(uint32_t key) const {
  const auto bucket = reader_->entry<uint8_t>(keyOffsets_, Section::kKeyWords, bucketOf(key));
  return KeyList::find(reader_->pages(), bucket, key, words_.size());
}

WordStatistics WordList::storedStatisticsOf(uint32_t first, uint32_t end) const {
  const uint32_t documents = documentSums_[end] - documentSums_[first];
  return {documents, documents + repeatSums_[end] - repeatSums_[first]};
}

WordStatistics WordList::statisticsOf(uint32_t first, uint32_t end) const {
  if (isWhole_) return storedStatisticsOf(first, end);
  // The stored sums count segments that are gone, whose documents another list may count again.
  WordStatistics sums{};
  for (uint32_t ordinal = first, lost = 0; ordinal < end; ordinal++) {
    if (ordinal == first || ordinal % kPlacementWords == 0) {
      lost = 0;
      for (const Placement& placement : placementsNear(ordinal))
        lost |= isGone(placement.segment) ? placement.words : 0;
    }
    if (!(lost >> ordinal % kPlacementWords & 1)) {
      sums += storedStatisticsOf(ordinal, ordinal + 1);
      continue;
    }
    anyPlace(ordinal, [&](uint32_t position, uint32_t there) {
      sums += segments_[position]->statisticsOf(there);
      return false;
    });
  }
  return sums;
}

}  // namespace numen
