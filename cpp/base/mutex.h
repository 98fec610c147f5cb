// A lock for what an object works out when first asked.
#pragma once

#include <mutex>

namespace coverset {

#ifdef COVERSET_ONE_THREAD
// std::mutex would link the text of every system error, and printf.
struct Mutex {
  void lock() {}
  void unlock() {}
};
#else
using Mutex = std::mutex;
#endif

}  // namespace coverset
