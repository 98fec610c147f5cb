#pragma once

namespace coverset {

// Hears how much of a fit is done, from 0 to 1. It may throw to stop the fit.
class ProgressListener {
 public:
  virtual void onProgress(double done) = 0;

 protected:
  ~ProgressListener() = default;
};

// One step's stretch of the whole fit.
struct Progress {
  ProgressListener* listener = nullptr;
  double start = 0;
  double length = 1;

  Progress part(double from, double to) const {
    return {listener, start + from * length, (to - from) * length};
  }
  void report(double done) const {
    if (listener != nullptr) listener->onProgress(start + done * length);
  }
};

}  // namespace coverset
