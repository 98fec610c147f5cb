#pragma once

#include <exception>

#include "coverset/learners/progress.h"

// In library.js. Returns false to stop the fit.
extern "C" bool coverset_progress(double done);

namespace coverset::embind {

// Reports to the listener of bindings/js/learners/progress.ts.
inline Progress scriptProgress() {
  static struct Listener final : ProgressListener {
    void onProgress(double done) override {
      // JavaScript keeps the error that its callback threw, and throws that in place of this one.
      if (!coverset_progress(done)) throw std::exception();
    }
  } listener;
  return {&listener};
}

}  // namespace coverset::embind
