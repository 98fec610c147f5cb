// A tiny module of its own, which deals WebAssembly out to the streams of scripts/lib/embed.mjs,
// and makes it again from their text. JavaScript that runs once is not compiled, and would take as
// long as all the rest of starting. One walk serves both directions, and is compiled for each.
#include <array>
#include <cstdint>

namespace {

constexpr bool kPacking = PACKING;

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
  kShifts
};

struct Reader {
  const std::uint8_t* text;
  // Up to six bytes, under a 1.
  std::uint64_t token;
};

std::uint8_t* at;
Reader* readers;
const double* tokens;
// When packing, where the next byte goes, with its stream before it.
std::uint8_t* dealt;

void deal(Stream stream, std::uint8_t byte) {
  *dealt++ = stream;
  *dealt++ = byte;
}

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

std::uint8_t take(Stream stream) {
  const std::uint8_t byte = peek(stream);
  readers[stream].token >>= 8;
  return byte;
}

std::uint32_t next(Stream stream) {
  if (kPacking) {
    deal(stream, *at);
  } else {
    *at = take(stream);
  }
  return *at++;
}

void run(Stream stream, std::uint32_t count) {
  while (count-- > 0) next(stream);
}

// The top bit of a byte says that its number goes on.
std::uint32_t readNumber(std::uint8_t*& from) {
  std::uint32_t value = 0;
  for (int shift = 0;; shift += 7) {
    value |= (*from & 127U) << (shift & 31);
    if (*from++ < 128) return value;
  }
}

std::uint8_t* writeNumber(std::uint8_t* to, std::uint32_t value, int width) {
  for (; width-- > 0; value >>= 7) *to++ = (value & 127) | (width > 0 ? 128 : 0);
  return to;
}

std::uint32_t number(Stream stream) {
  std::uint8_t* first = at;
  while (next(stream) >= 128) continue;
  return readNumber(first);
}

// A local is kept as how many others have been used since it was, which repeats more often than its
// number. At its first use it is kept as its type, so it needs no declaration.
constexpr std::uint32_t kMostLocals = 1024;
constexpr std::uint32_t kFirstType = 127;
constexpr std::uint32_t kTypes = 5;
std::array<std::uint16_t, kMostLocals> recent;
std::array<std::uint8_t, kMostLocals> typeOfLocal;
std::uint32_t localsSeen;

void local() {
  std::uint32_t age = 0;
  std::uint32_t index = localsSeen;
  if (kPacking) {
    index = readNumber(at);
    while (age < localsSeen && recent[age] != index) ++age;
    std::uint32_t kept = age < localsSeen ? kTypes + age : kFirstType - typeOfLocal[index];
    for (; kept >= 255; kept -= 255) deal(kLocals, 255);
    deal(kLocals, kept);
  } else {
    std::uint32_t kept = 0;
    for (std::uint32_t part = 255; part == 255; kept += part) part = take(kLocals);
    age = kept < kTypes ? localsSeen : kept - kTypes;
    if (kept < kTypes) {
      typeOfLocal[index] = kFirstType - kept;
    } else {
      index = recent[age];
    }
    at = writeNumber(at, index, index < 128 ? 1 : 2);
  }
  if (age == localsSeen) ++localsSeen;
  for (; age > 0; --age) recent[age] = recent[age - 1];
  recent[0] = index;
}

// What is added is mostly the place of a field, and a shift is mostly by 2 or 3.
void constant() {
  std::uint8_t* end = at;
  if (kPacking) readNumber(end);
  const std::uint32_t use = kPacking ? *end : peek(kCode);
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
  for (std::uint32_t labels = code == 14 ? number(kCode) : 0; labels > 0; --labels) number(kCode);
  const auto among = [code](std::uint32_t codes) { return code < 32 ? codes >> code & 1 : 0; };
  // block, loop, if and try; end and delegate; rethrow, the branches, call_indirect and delegate.
  constexpr std::uint32_t kOpens = 0b101'1100;
  constexpr std::uint32_t kCloses = 0b1'0000'0000'0000'1000'0000'0000;
  constexpr std::uint32_t kHasNumber = kOpens | 0b1'0000'0010'0111'0010'0000'0000;
  const bool hasLane = (vector >= 21 && vector <= 34) || (vector >= 84 && vector <= 91);
  if (among(kHasNumber) != 0 || hasLane || code == 252) number(kCode);
  return static_cast<int>(among(kOpens) - among(kCloses));
}

void instructions(std::uint32_t parameters) {
  for (localsSeen = 0; localsSeen < parameters; ++localsSeen) recent[localsSeen] = localsSeen;
  for (int depth = 1; depth > 0;) depth += instruction();
}

// A body shows where it ends, so its size is not kept.
constexpr int kSizeWidth = 3;

void packFunction(std::uint32_t parameters) {
  const std::uint32_t size = readNumber(at);
  const std::uint8_t* end = at + size;
  std::uint32_t declared = parameters;
  for (std::uint32_t groups = readNumber(at); groups > 0; --groups, ++at) {
    for (std::uint32_t count = readNumber(at); count > 0; --count) {
      if (declared == kMostLocals || kFirstType - *at >= kTypes) __builtin_trap();
      typeOfLocal[declared++] = *at;
    }
  }
  instructions(parameters);
  if (at != end) __builtin_trap();
}

void unpackFunction(std::uint32_t parameters) {
  std::uint8_t* head = at;
  instructions(parameters);
  const std::uint32_t size = at - head;
  const std::uint32_t declarations = 2 + 2 * (localsSeen - parameters);
  __builtin_memmove(head + kSizeWidth + declarations, head, size);
  at += kSizeWidth + declarations;
  head = writeNumber(head, size + declarations, kSizeWidth);
  head = writeNumber(head, localsSeen - parameters, 2);
  for (std::uint32_t index = parameters; index < localsSeen; ++index) {
    *head++ = 1;
    *head++ = typeOfLocal[index];
  }
}

// Each of the types is a mark and two lists, and each function has the number of one.
void bodies(std::uint8_t* types, std::uint8_t* functions) {
  std::uint8_t* const size = at;
  if (kPacking) {
    readNumber(at);
  } else {
    at += kSizeWidth;
  }
  readNumber(types);
  readNumber(functions);
  for (std::uint32_t left = number(kHeaders); left > 0; --left) {
    const std::uint8_t* type = types;
    for (std::uint32_t before = readNumber(functions); before > 0; --before) {
      type += 2 + type[1];
      type += 1 + type[0];
    }
    (kPacking ? packFunction : unpackFunction)(type[1]);
  }
  if (!kPacking) writeNumber(size, at - size - kSizeWidth, kSizeWidth);
}

}  // namespace

// Writes a module from its streams, and returns its end. When packing, it does the reverse, and
// returns the end of `out`. A byte of 255 follows the module.
extern "C" [[clang::export_name("walk")]] std::uint8_t* walk(std::uint8_t* module, Reader* streams,
                                                             const double* byRank,
                                                             std::uint8_t* out) {
  enum Section : std::uint8_t {
    kSignatures = 1,
    kImports = 2,
    kFunctions = 3,
    kExports = 7,
    kBodies = 10,
    kSegments = 11,
    kEnd = 255
  };
  at = module;
  readers = streams;
  tokens = byRank;
  dealt = out;
  run(kHeaders, 8);
  std::uint8_t* types = at;
  std::uint8_t* functions = at;
  for (std::uint32_t section = next(kHeaders); section != kEnd; section = next(kHeaders)) {
    if (section == kBodies) {
      bodies(types, functions);
      continue;
    }
    const std::uint32_t size = number(kHeaders);
    if (section == kSignatures) types = at;
    if (section == kFunctions) functions = at;
    const bool links = section == kImports || section == kExports;
    run(links ? kLinks : section == kSegments ? kData : kHeaders, size);
  }
  return kPacking ? dealt : at - 1;
}
