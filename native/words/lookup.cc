#include "words/lookup.h"

namespace numen {
namespace {

// In words read: what counting a posting costs, and opening a word's postings in one segment.
constexpr size_t kPostingsPerWord = 32, kWordsPerPlace = 4;

uint32_t countUtf16Units(std::string_view text) {
  uint32_t units = 0;
  for (const char byte : text) units += !continuesPoint(byte) + (static_cast<uint8_t>(byte) >= 0xf0);
  return units;
}

class Lookup {
 public:
  Lookup(const Profile& profile, const Vocabulary& vocabulary, const Holding& holding, Allowance allowance,
         Answer& answer)
      : profile_(profile), vocabulary_(vocabulary), holding_(holding), allowance_(allowance), answer_(answer) {
    reached_.reserve(128);
  }

  void answer(const Probe& probe) {
    if (probe.startsGroup) found_ = 0;
    if (found_ > probe.ceiling) return;
    const KeyedWord query(profile_, probe.word);
    const size_t first = answer_.numbers.size();
    if (probe.reach == Reach::kParts) return addParts(query, probe);
    addRows(probe, [&](Lexicon lexicon) { lexicon.addReached(query, probe.reach); });
    if (probe.reach & Reach::kRun) addRun(query, probe.countsHolders && query.length() >= kCountedStart);
    noteFound(probe.reach, query.length(), first);
  }

 private:
  // The documents of one segment that lack the probe's own word. The bits are empty where all do.
  struct Outsiders {
    // That word's ordinal, until its postings are needed.
    std::optional<uint32_t> unread;
    Bitmap bits;
  };

  // `find(lexicon)` is called for each list.
  template <typename Find>
  void addRows(const Probe& probe, Find find) {
    reached_.clear();
    uint32_t number = 0;
    for (const WordList& list : vocabulary_.lists()) {
      const size_t first = reached_.size();
      find(Lexicon(*profile_.kernels, list, number++, allowance_, reached_));
      allowance_.spend((reached_.size() - first) * list.placesPerWord());
      for (size_t at = first; at < reached_.size(); at++) list.prefetchStatistics(reached_[at].ordinal);
    }
    const bool isFromSeveral = !reached_.empty() && reached_.front().list != reached_.back().list;
    const bool mayRepeat = isFromSeveral || probe.reach >= Reach::kOneEdit;
    if (mayRepeat) gatherRepeats(reached_);
    const bool hasMany =
        !(probe.reach & Reach::kMisspelt) && probe.reach < Reach::kParts && hasManyRelatives(mayRepeat);
    outsiders_.assign(hasMany ? vocabulary_.segments().size() : 0, {});
    if (hasMany) placeItself();
    if (holding_.mostOutside > 0) prefetchHolders(probe.countsHolders);
    forEachWord(reached_, mayRepeat, [&](SameWord word) {
      if (hasMany && word[0].anchors != Anchor::kBoth && addsNothing(word)) return;
      const WordStatistics statistics = vocabulary_.statisticsOf(word);
      const uint32_t holders = holdersOf(word, statistics.documents, probe.countsHolders);
      if (holders > 0) addRow(vocabulary_.idOf(word), word[0], statistics, holders);
    });
  }

  // Neither a second list's find nor a word of a segment that is gone may count, or scores would depend on the lists.
  bool hasManyRelatives(bool mayRepeat) const {
    if (reached_.size() <= kManyRelatives) return false;
    size_t count = 0;
    forEachWord(reached_, mayRepeat, [&](SameWord word) {
      count += count <= kManyRelatives && vocabulary_.anyPlace(word, [](uint32_t, uint32_t) { return true; });
    });
    return count > kManyRelatives;
  }

  void placeItself() {
    for (const ReachedWord& word : reached_) {
      if (word.anchors != Anchor::kBoth) continue;
      allowance_.spend(vocabulary_.statisticsOf({&word, 1}).documents / kPostingsPerWord);
      vocabulary_.anyPlace({&word, 1}, [&](uint32_t position, uint32_t ordinal) {
        outsiders_[position].unread = ordinal;
        return false;
      });
    }
  }

  const Bitmap& outsidersIn(uint32_t position) {
    auto& [unread, bits] = outsiders_[position];
    if (const auto ordinal = std::exchange(unread, std::nullopt))
      bits = outsidersOf(*vocabulary_.segments()[position], *ordinal, holding_.fields);
    return bits;
  }

  // Thousands of joined forms, such as the `python3foo` of `python3-foo`, may only lead again to the word's own
  // documents.
  bool addsNothing(SameWord word) {
    return !vocabulary_.anyPlace(word, [&](uint32_t position, uint32_t ordinal) {
      const SegmentReader& segment = *vocabulary_.segments()[position];
      return !segment.isOnlyExtra(ordinal) || hasHolder(segment, ordinal, outsidersIn(position), holding_.fields);
    });
  }

  void addRow(uint32_t id, const ReachedWord& word, WordStatistics statistics, uint32_t holders) {
    const uint32_t start = std::exchange(textLength_, textLength_ + countUtf16Units(word.text));
    const uint32_t row[RowAt::kSize] = {
        id, word.shared, word.anchors, statistics.documents, statistics.occurrences, holders, start, textLength_};
    answer_.numbers.insert(answer_.numbers.end(), row, row + RowAt::kSize);
    answer_.text.append(word.text);
  }

  // Opening a word's postings takes four loads in a row, so each is started for all that `holdersOf` will open.
  void prefetchHolders(bool counts) {
    constexpr size_t kMostPlaces = 2048;
    const auto reached = std::span(reached_).first(std::min(reached_.size(), kMostPlaces));
    for (const ReachedWord& word : reached)
      prefetch(vocabulary_.lists()[word.list].placementsNear(word.ordinal).data());
    std::vector<std::pair<const SegmentReader*, uint32_t>> places;
    for (const ReachedWord& word : reached) {
      const uint32_t documents =
          vocabulary_.lists()[word.list].storedStatisticsOf(word.ordinal, word.ordinal + 1).documents;
      const bool opensAll = counts || documents <= kAlwaysCounted;
      if (places.size() >= kMostPlaces || (!opensAll && documents > holding_.mostOutside)) continue;
      vocabulary_.anyPlace({&word, 1}, [&](uint32_t position, uint32_t ordinal) {
        places.emplace_back(vocabulary_.segments()[position].get(), ordinal)
            .first->postingOffsets()
            .prefetchBlock(ordinal);
        return !opensAll;
      });
    }
    for (const auto& [segment, ordinal] : places) segment->postingOffsets().prefetch(ordinal);
    for (const auto& [segment, ordinal] : places)
      segment->prefetch(Section::kPostings, segment->postingOffsets()[ordinal]);
  }

  uint32_t holdersOf(SameWord word, uint32_t documents, bool counts) {
    if (holding_.mostOutside == 0) return documents;
    if (counts || documents <= kAlwaysCounted) {
      allowance_.spend(kWordsPerPlace + documents / kPostingsPerWord);
      return vocabulary_.countHolders(word, holding_.masks, holding_.fields);
    }
    if (documents > holding_.mostOutside) return documents;
    const auto isHeld = [&](uint32_t position, uint32_t ordinal) {
      allowance_.spend(kWordsPerPlace);
      return hasHolder(*vocabulary_.segments()[position], ordinal, holding_.masks[position], holding_.fields);
    };
    return vocabulary_.anyPlace(word, isHeld) ? documents : 0;
  }

  void addRun(const KeyedWord& query, bool counts) {
    WordStatistics sums{};
    uint32_t holders = 0;
    for (uint32_t number = 0; number < vocabulary_.lists().size(); number++) {
      const WordList& list = vocabulary_.lists()[number];
      auto [first, end] = list.words().starting(query.bytes());
      if (first < end && list.words()[first] == query.bytes()) first++;
      allowance_.spend((end - first) * list.placesPerWord());
      sums += list.statisticsOf(first, end);
      for (ReachedWord word{{}, number, first, 0, 0}; word.ordinal < end && (counts || holders == 0); word.ordinal++)
        holders += holdersOf({&word, 1}, vocabulary_.statisticsOf({&word, 1}).documents, counts);
    }
    if (holders > 0) addRow(0, {{}, 0, 0, query.length(), Anchor::kStart}, sums, counts ? holders : sums.documents);
  }

  // A part starts where a shorter split of the word's beginning ends.
  void addParts(const KeyedWord& query, const Probe& probe) {
    uint8_t partsBefore[kMaxWordLength + 1];
    std::ranges::fill(partsBefore, UINT8_MAX);
    partsBefore[0] = 0;
    const uint32_t shortest = std::max(1u, probe.shortestPart);
    for (uint32_t start = 0; start + shortest <= query.length(); start++) {
      const uint32_t parts = partsBefore[start] + 1u;
      if (parts > probe.mostParts) continue;
      const KeyedWord rest = query.another(query.bytes().substr(query.prefix(start).size()));
      size_t row = answer_.numbers.size();
      addRows(probe, [&](Lexicon lexicon) {
        if (parts < probe.mostParts) lexicon.addBeginnings(rest, shortest, rest.length() - shortest, start);
        if (start > 0) lexicon.addWord(rest.bytes(), start);
      });
      for (; row < answer_.numbers.size(); row += RowAt::kSize) {
        const uint32_t units = answer_.numbers[row + RowAt::kTextEnd] - answer_.numbers[row + RowAt::kTextStart];
        uint32_t end = 0;
        while (end < rest.length() && countUtf16Units(rest.prefix(end)) < units) end++;
        partsBefore[start + end] = static_cast<uint8_t>(std::min<uint32_t>(partsBefore[start + end], parts));
      }
    }
  }

  void noteFound(uint32_t reach, uint32_t length, size_t first) {
    size_t whole = 0, longer = 0;
    for (const uint32_t* row = &answer_.numbers[0] + first; row < std::to_address(answer_.numbers.end());
         row += RowAt::kSize) {
      if (row[RowAt::kAnchors] == Anchor::kBoth) {
        whole += row[RowAt::kHolders];
      } else if (row[RowAt::kAnchors] == Anchor::kStart &&
                 (row[RowAt::kShared] == length || reach & Reach::kMisspelt)) {
        longer += row[RowAt::kHolders];
      }
    }
    found_ += whole + (whole > 0 || reach & (Reach::kCompletions | Reach::kRun) ? longer : 0);
  }

  const Profile& profile_;
  const Vocabulary& vocabulary_;
  const Holding& holding_;
  Allowance allowance_;
  Answer& answer_;
  std::vector<ReachedWord> reached_;
  std::vector<Outsiders> outsiders_;
  // In UTF-16 units.
  uint32_t textLength_ = 0;
  // The documents of what the probes of this group have found so far.
  size_t found_ = 0;
};

}  // namespace

void lookUp(const Profile& profile, const Vocabulary& vocabulary, std::span<const Probe> probes, const Holding& holding,
            Allowance allowance, Answer& answer) {
  size_t next = answer.numbers.size();
  answer.numbers.resize(next + probes.size() + 1);
  Lookup lookup(profile, vocabulary, holding, allowance, answer);
  for (const Probe& probe : probes) {
    answer.numbers[next++] = static_cast<uint32_t>(answer.numbers.size());
    lookup.answer(probe);
  }
  answer.numbers[next] = static_cast<uint32_t>(answer.numbers.size());
}

}  // namespace numen
