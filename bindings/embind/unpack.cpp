// A tiny module of its own, which turns the text of scripts/lib/embed.mjs back into WebAssembly.
// JavaScript that runs once is not compiled, and would take as long as all the rest of starting.
#include <array>
#include <cstdint>
#include <numeric>

namespace {

// Like bytes go to the same stream, which leaves longer repeats in each.
enum Stream : std::uint8_t {
  kCode,
  kLocals,
  kConstants,
  kCalls,
  kOffsets,
  kHeaders,
  kData,
  kWideConstants,
  kLinks,
  kSummands,
  kShifts,
  // For what can be worked out again, and so is not kept.
  kNoStream
};

struct Reader {
  const std::uint8_t* text;
  // Up to six bytes, under a 1.
  std::uint64_t token;
};

std::uint8_t* at;
Reader* readers;
const double* tokens;
std::uint8_t* streamOfByte;
constexpr std::uint32_t kRecentLocals = 128;
std::array<std::uint8_t, kRecentLocals> recent;

// The stream's next byte, which stays there.
std::uint8_t peek(Stream stream) {
  constexpr int kFirst = '#';
  constexpr int kSingles = 87;
  constexpr int kPerPrefix = 56;
  constexpr int kPerStream = 384;
  Reader& reader = readers[stream];
  if (reader.token < 2) {
    int rank = *reader.text++ - kFirst;
    if (rank >= kSingles) rank += (rank - kSingles) * (kPerPrefix - 1) + *reader.text++ - kFirst;
    reader.token = static_cast<std::uint64_t>(tokens[kPerStream * stream + rank]);
  }
  return reader.token;
}

std::uint32_t next(Stream stream) {
  if (streamOfByte != nullptr) {
    *streamOfByte++ = stream;
    return *at++;
  }
  *at = peek(stream);
  readers[stream].token >>= 8;
  return *at++;
}

void run(Stream stream, std::uint32_t count) {
  while (count-- > 0) next(stream);
}

// The top bit of a byte says that its number goes on.
std::uint32_t number(Stream stream) {
  std::uint32_t value = 0;
  for (int shift = 0;; shift += 7) {
    const std::uint32_t byte = next(stream);
    value |= (byte & 127) << (shift & 31);
    if (byte < 128) return value;
  }
}

// A local is written as how many others have been used since it was, which repeats more often.
void local() {
  std::uint8_t* const first = at;
  const std::uint32_t written = number(kLocals);
  if (written >= kRecentLocals) return;
  std::uint32_t age = written;
  if (streamOfByte != nullptr) {
    for (age = 0; recent[age] != written;) ++age;
  }
  const std::uint8_t index = recent[age];
  *first = streamOfByte != nullptr ? age : index;
  for (; age > 0; --age) recent[age] = recent[age - 1];
  recent[0] = index;
}

// What is added is mostly the place of a field, and a shift is mostly by 2 or 3.
void constant() {
  const std::uint8_t* end = at;
  while (streamOfByte != nullptr && *end++ >= 128) continue;
  const std::uint32_t use = streamOfByte != nullptr ? *end : peek(kCode);
  number(use == 106 || use == 107 ? kSummands : use >= 116 && use <= 118 ? kShifts : kConstants);
}

// Returns the change in how deeply blocks nest. An operand that is not named here is 0 or 1, and
// passes as an instruction that has none.
int instruction() {
  const std::uint32_t code = next(kCode);
  const std::uint32_t vector = code == 253 ? number(kCode) : 256;
  if ((code >= 40 && code <= 62) || vector < 12 || (vector >= 84 && vector <= 93)) {
    number(kCode);  // A load's or a store's alignment.
    number(kOffsets);
  }
  if (code >= 32 && code <= 34) local();
  if (code == 16) number(kCalls);
  if (code == 65) constant();
  if (code == 66) number(kWideConstants);
  if (code == 67 || code == 68) run(kWideConstants, 4 * (code - 66));
  if (vector == 12 || vector == 13) run(kWideConstants, 16);
  // br_table has a list of labels.
  if (code == 14) run(kCode, number(kCode));
  const auto among = [code](std::uint32_t codes) { return code < 32 ? codes >> code & 1 : 0; };
  // block, loop, if and try; end and delegate; rethrow, the branches, call_indirect and delegate.
  constexpr std::uint32_t kOpens = 0b101'1100;
  constexpr std::uint32_t kCloses = 0b1'0000'0000'0000'1000'0000'0000;
  constexpr std::uint32_t kHasNumber = kOpens | 0b1'0000'0010'0111'0010'0000'0000;
  const bool hasLane = (vector >= 21 && vector <= 34) || (vector >= 84 && vector <= 91);
  if (among(kHasNumber) != 0 || hasLane || code == 252) number(kCode);
  return static_cast<int>(among(kOpens) - among(kCloses));
}

void body() {
  for (std::uint32_t locals = 2 * number(kHeaders); locals > 0; --locals) number(kHeaders);
  std::iota(recent.begin(), recent.end(), 0);
  for (int depth = 1; depth > 0;) depth += instruction();
}

// A body shows where it ends, so its size is left out of the streams.
void function() {
  if (streamOfByte != nullptr) {
    const std::uint32_t size = number(kNoStream);
    const std::uint8_t* end = at + size;
    body();
    if (at != end) __builtin_trap();
    return;
  }
  std::uint8_t* const start = at;
  body();
  const std::uint32_t size = at - start;
  const int width = size < 1 << 7 ? 1 : size < 1 << 14 ? 2 : 3;
  __builtin_memmove(start + width, start, size);
  for (int byte = 0; byte < width; ++byte) {
    start[byte] = (size >> 7 * byte & 127) | (byte + 1 < width ? 128 : 0);
  }
  at += width;
}

}  // namespace

// Writes a module from its streams. Given `marks`, it does the reverse, in place, and marks each
// byte's stream.
extern "C" [[clang::export_name("walk")]] void walk(std::uint8_t* module, std::uint32_t length,
                                                    Reader* streams, const double* byRank,
                                                    std::uint8_t* marks) {
  enum Section : std::uint8_t { kImports = 2, kExports = 7, kBodies = 10, kSegments = 11 };
  at = module;
  readers = streams;
  tokens = byRank;
  streamOfByte = marks;
  run(kHeaders, 8);
  while (at < module + length) {
    const std::uint32_t section = number(kHeaders);
    const std::uint32_t size = number(kHeaders);
    if (section == kBodies) {
      for (std::uint32_t functions = number(kHeaders); functions > 0; --functions) function();
    } else if (section == kImports || section == kExports) {
      run(kLinks, size);
    } else {
      run(section == kSegments ? kData : kHeaders, size);
    }
  }
}
