// Finds where a monotone function crosses 0, erring to one side.
#pragma once

namespace coverset {

// Refers to a callable that outlives it.
class Function {
 public:
  template <class Callable>
  Function(const Callable& f)
      : call_([](const void* own, double x) { return (*static_cast<const Callable*>(own))(x); }),
        callable_(&f) {}

  double operator()(double x) const { return call_(callable_, x); }

 private:
  double (*call_)(const void* callable, double x);
  const void* callable_;
};

struct Evaluation {
  double x;
  double value;
};

// Given f(inside) <= 0 < f(outside), returns a point where |f| <= tolerance, or else the outer end
// of the narrowest bracket. `inside` may be on either side of `outside`. f may jump or be infinite.
double solve(Function f, double inside, double outside, double tolerance);
// The same when f is known at both.
double solve(Function f, Evaluation inside, Evaluation outside, double tolerance);

}  // namespace coverset
