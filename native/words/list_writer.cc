#include "words/list_writer.h"

#include "segment/section_writer.h"
#include "words/key_table.h"
#include "words/word_list.h"

namespace numen {
namespace {

// Fewer than this do not repay starting a thread.
constexpr size_t kWordsPerThread = 8192;

// The next word of one segment.
struct WordCursor {
  uint64_t head;
  std::string_view word;
  uint32_t segment, ordinal;

  bool operator<(const WordCursor& other) const {
    if (head != other.head) return head < other.head;
    const int order = word.compare(other.word);
    return order != 0 ? order < 0 : segment < other.segment;
  }
};

// Puts a cursor in place of the least of a heap.
void replaceLeast(std::span<WordCursor> heap, WordCursor cursor) {
  size_t slot = 0;
  for (size_t child = 1; child < heap.size(); child = slot * 2 + 1) {
    child += child + 1 < heap.size() && heap[child + 1] < heap[child];
    if (!(heap[child] < cursor)) break;
    heap[std::exchange(slot, child)] = heap[child];
  }
  heap[slot] = cursor;
}

// Takes the words of all the segments in order, repeats included.
class ListWriter {
 public:
  explicit ListWriter(size_t segments) : openPlacements_(segments) {}

  void add(const WordCursor& next, WordStatistics statistics) {
    if (size() == 0 || next.word != last_) startWord(next.word);
    documentSums_.back() += statistics.documents;
    repeatSums_.back() += statistics.occurrences - statistics.documents;
    uint32_t& open = openPlacements_[next.segment];
    if (open <= placementOffsets_.back()) {
      placements_.push({next.segment, next.ordinal, 0});
      open = static_cast<uint32_t>(placements_.size());
    }
    placements_[open - 1].words |= 1u << (size() - 1) % kPlacementWords;
  }

  Growing<uint8_t> finish(const Profile& profile, size_t threads) && {
    const KeyTable keys =
        writeKeyTable(profile, offsets_, bytes_.data(), std::clamp<size_t>(size() / kWordsPerThread, 1, threads));
    placementOffsets_.push_back(static_cast<uint32_t>(placements_.size()));
    SectionWriter out;
    // The list of one segment reads the words there.
    const bool hasWords = openPlacements_.size() > 1;
    out.putWords(std::span(offsets_).first(hasWords ? offsets_.size() : 1),
                 bytes_.view().first(hasWords ? bytes_.size() : 0));
    out.putTable(Section::kKeyOffsets, keys.offsets);
    out.put(Section::kKeyWords, keys.buckets);
    out.putTable(Section::kDocumentSums, documentSums_);
    out.putTable(Section::kRepeatSums, repeatSums_);
    out.putTable(Section::kPlacementOffsets, placementOffsets_);
    out.put(Section::kPlacements, placements_);
    return out.finish(0, 0, 1);
  }

 private:
  size_t size() const { return offsets_.size() - 1; }

  void startWord(std::string_view word) {
    if (size() % kPlacementWords == 0) placementOffsets_.push_back(static_cast<uint32_t>(placements_.size()));
    bytes_.append(last_ = word);
    offsets_.push_back(static_cast<uint32_t>(bytes_.size()));
    documentSums_.push_back(documentSums_.back());
    repeatSums_.push_back(repeatSums_.back());
  }

  std::string_view last_;
  Growing<char> bytes_;
  std::vector<uint32_t> offsets_{0}, documentSums_{0}, repeatSums_{0}, placementOffsets_;
  Growing<Placement> placements_;
  // By segment, one plus the position of its last placement.
  std::vector<uint32_t> openPlacements_;
};

}  // namespace

std::shared_ptr<SegmentReader> writeWordList(const Profile& profile,
                                             std::span<const std::shared_ptr<SegmentReader>> segments, size_t threads) {
  const auto cursorAt = [&](uint32_t segment, uint32_t ordinal) {
    const std::string_view word = segments[segment]->words()[ordinal];
    return WordCursor{headOf(word), word, segment, ordinal};
  };
  std::vector<WordCursor> heap;
  for (uint32_t segment = 0; segment < segments.size(); segment++) {
    if (segments[segment]->wordCount() > 0) heap.push_back(cursorAt(segment, 0));
  }
  std::sort(heap.begin(), heap.end());
  ListWriter writer(segments.size());
  while (!heap.empty()) {
    const WordCursor least = heap[0], last = heap.back();
    writer.add(least, segments[least.segment]->statisticsOf(least.ordinal));
    const bool goesOn = least.ordinal + 1 < segments[least.segment]->wordCount();
    if (!goesOn) heap.pop_back();
    if (!heap.empty()) replaceLeast(heap, goesOn ? cursorAt(least.segment, least.ordinal + 1) : last);
  }
  return std::make_shared<SegmentReader>(*profile.kernels,
                                         std::make_unique<Pages>(std::move(writer).finish(profile, threads)));
}

}  // namespace numen
