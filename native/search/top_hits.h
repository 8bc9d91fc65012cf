#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

namespace numen {

struct Hit {
  uint64_t address;
  float score;
};

// Where an earlier page ended: the next hit scores less, or as much from this address on.
struct PageStart {
  float score = std::numeric_limits<float>::infinity();
  uint64_t address = 0;
};

// Keeps the best hits seen so far, in a heap with the worst on top. The limit is at least one.
class TopHits {
 public:
  explicit TopHits(size_t limit, float least = std::numeric_limits<float>::denorm_min())
      : limit_(limit), threshold_(least) {
    hits_.reserve(std::min<size_t>(limit, 64));
  }

  void startAt(PageStart start) { start_ = start; }
  bool passesOverAny() const { return start_.score != PageStart().score; }

  size_t limit() const { return limit_; }
  size_t size() const { return hits_.size(); }
  // How many hits have entered, but for those that only won a tie.
  size_t gains() const { return gains_; }
  bool isFull() const { return hits_.size() == limit_; }
  // A hit that scores less cannot enter.
  float threshold() const { return threshold_; }

  void offer(uint64_t address, float score) {
    if (!(score >= threshold_) || IsBetter()({address, score}, {start_.address, start_.score})) return;
    gains_ += !isFull() || score > threshold_;
    if (hits_.size() == limit_) {
      if (!IsBetter()({address, score}, hits_.front())) return;
      std::pop_heap(hits_.begin(), hits_.end(), IsBetter());
      hits_.pop_back();
    }
    hits_.push_back({address, score});
    std::push_heap(hits_.begin(), hits_.end(), IsBetter());
    if (hits_.size() == limit_) threshold_ = hits_.front().score;
  }

  const std::vector<Hit>& unordered() const { return hits_; }

  std::vector<Hit> ranked() && {
    std::sort_heap(hits_.begin(), hits_.end(), IsBetter());
    return std::move(hits_);
  }

 private:
  struct IsBetter {
    bool operator()(const Hit& a, const Hit& b) const {
      return a.score > b.score || (a.score == b.score && a.address < b.address);
    }
  };

  size_t limit_, gains_ = 0;
  float threshold_;
  PageStart start_;
  std::vector<Hit> hits_;
};

}  // namespace numen
