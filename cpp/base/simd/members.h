// Writes sets of candidates compactly: one bit for every candidate, rows end to end, and the key
// of each member. The keys let a reader order a set later, so that prediction never sorts.
#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include "coverset/base/simd/vector.h"

namespace coverset::simd {

// `bits` needs a bit for each candidate, and `keys` a place for each and kSpareKeys more.
inline constexpr std::size_t kSpareKeys = 4;

template <class T>
class MemberWriter {
 public:
  MemberWriter(std::span<std::uint8_t> bits, std::span<T> keys)
      : bits_(bits.data()), firstKey_(keys.data()), nextKey_(keys.data()) {}

  // Appends candidates; those whose key is at least the cutoff are members.
  void keepAtLeast(std::span<const T> keys, T cutoff) {
    keepWhere(keys, [cutoffs = splat(cutoff)](std::size_t) { return cutoffs; });
  }

  // The same with a cutoff for each key. `cutoffs` has kSpareKeys more, which are only read.
  void keepAtLeast(std::span<const T> keys, const T* cutoffs) {
    keepWhere(keys, [cutoffs](std::size_t i) { return load(cutoffs + i); });
  }

  // Appends candidates; those whose score is at most the limit are members, with keys of -score.
  void keepAtMost(std::span<const T> scores, T limit) {
    keepWhere<true>(scores, [cutoffs = splat(-limit)](std::size_t) { return cutoffs; });
  }

  void add(T key, bool member) {
    *nextKey_ = key;
    nextKey_ += member;
    append(member, 1);
  }

  // Returns the number of members.
  std::size_t finish() {
    for (std::size_t bit = 0; bit < pendingCount_; bit += 8) *bits_++ = pending_ >> bit;
    return nextKey_ - firstKey_;
  }

 private:
  template <bool kNegated = false, class CutoffsAt>
  void keepWhere(std::span<const T> keys, CutoffsAt cutoffsAt) {
    const auto keyOf = [](auto given) { return kNegated ? -given : given; };
    T* next = nextKey_;
    std::size_t i = 0;
    // Most candidates are left out, so a long row finds its bits first and then visits only those.
    for (; i + 64 <= keys.size(); i += 64) {
      const T* block = keys.data() + i;
      std::uint64_t word = sixtyFourBits<T>([&](std::size_t k) __attribute__((always_inline)) {
        return kNegated ? load(block + k) <= -cutoffsAt(i + k)
                        : load(block + k) >= cutoffsAt(i + k);
      });
      append(word, 32);
      append(word >> 32, 32);
      // Four a turn leave fewer ends to mispredict. The surplus goes to the spare keys.
      T* const end = next + std::popcount(word);
      for (; next < end; next += kSpareKeys) {
#pragma GCC unroll 4
        for (std::size_t k = 0; k < kSpareKeys; ++k, word &= word - 1) {
          next[k] = keyOf(block[std::countr_zero(word) & 63]);
        }
      }
      next = end;
    }
    std::uint64_t word = 0;
    std::size_t used = 0;
    forEachVector(keys.data() + i, keys.size() - i, std::numeric_limits<T>::quiet_NaN(),
                  [&](Vector<T> given, std::size_t count) {
                    const Vector<T> lanes = keyOf(given);
                    const unsigned chosen = maskBits<T>(lanes >= cutoffsAt(i + used));
                    next = storePacked(next, lanes, chosen);
                    word |= std::uint64_t{chosen} << used;
                    used += count;
                  });
    append(word, std::min<std::size_t>(used, 32));
    if (used > 32) append(word >> 32, used - 32);
    nextKey_ = next;
  }

  void append(std::uint32_t word, std::size_t count) {
    static_assert(std::endian::native == std::endian::little);
    pending_ |= std::uint64_t{word} << pendingCount_;
    pendingCount_ += count;
    if (pendingCount_ < 32) return;
    const auto full = static_cast<std::uint32_t>(pending_);
    std::memcpy(bits_, &full, sizeof full);
    bits_ += sizeof full;
    pending_ >>= 32;
    pendingCount_ -= 32;
  }

  std::uint8_t* bits_;
  T* firstKey_;
  T* nextKey_;
  std::uint64_t pending_ = 0;
  std::size_t pendingCount_ = 0;
};

}  // namespace coverset::simd
