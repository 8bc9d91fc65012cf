#include "platform/error.h"
#include "vectors/vector_sections.h"

namespace numen {
namespace {

// Numbers indices in the order of their first appearance. An index may be any 32-bit number.
class IndexNumbers {
 public:
  uint32_t of(uint32_t index) {
    if (indices.size() * 2 >= slots_.size()) grow();
    uint32_t& slot = slotOf(index);
    if (slot == 0) {
      indices.push_back(index);
      slot = static_cast<uint32_t>(indices.size());
    }
    return slot - 1;
  }

  std::vector<uint32_t> indices;

 private:
  uint32_t& slotOf(uint32_t index) {
    for (size_t at = scrambled(index);; at++) {
      uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == 0 || indices[slot - 1] == index) return slot;
    }
  }

  void grow() {
    slots_.assign(std::max<size_t>(64, slots_.size() * 2), 0);
    for (uint32_t number = 0; number < indices.size(); number++) slotOf(indices[number]) = number + 1;
  }

  // Each is a number plus one, or 0.
  std::vector<uint32_t> slots_;
};

}  // namespace

SparseLists writeSparseLists(const VectorSpace& space, const Corpus& corpus) {
  if (!space.isSparse()) return {};
  SparseLists lists;
  IndexNumbers numbers;
  // By number: how many values have that index, and then where the next of them goes.
  std::vector<uint32_t> next;
  Growing<uint32_t> numberOfValue;
  lists.rowOffsets.push_back(0);
  for (uint32_t document = 0; document < corpus.documentCount; document++) {
    const auto rest = corpus.vectors.view().subspan(lists.rowOffsets.back());
    if (!SparseRow::fitsIn(rest)) throwCorrupt("A segment", "a sparse vector is cut short");
    const SparseRow row{rest.data()};
    for (size_t at = 0; at < row.size(); at++) {
      const uint32_t number = numbers.of(row.index(at));
      if (number == next.size()) next.push_back(0);
      next[number]++;
      numberOfValue.push(number);
    }
    lists.rowOffsets.push_back(static_cast<uint32_t>(lists.rowOffsets.back() + row.byteLength()));
  }

  lists.indices = numbers.indices;
  std::sort(lists.indices.begin(), lists.indices.end());
  lists.starts.push_back(0);
  for (const uint32_t index : lists.indices) {
    const uint32_t start = lists.starts.back();
    lists.starts.push_back(start + std::exchange(next[numbers.of(index)], start));
  }

  lists.documents = Growing<uint16_t>(numberOfValue.size());
  lists.values = Growing<float>(numberOfValue.size());
  const uint32_t* number = numberOfValue.data();
  for (uint32_t document = 0; document < corpus.documentCount; document++) {
    const SparseRow row{&corpus.vectors[lists.rowOffsets[document]]};
    for (size_t at = 0, size = row.size(); at < size; at++) {
      const uint32_t place = next[*number++]++;
      lists.documents[place] = static_cast<uint16_t>(document);
      lists.values[place] = row.value(at);
    }
  }
  return lists;
}

}  // namespace numen
