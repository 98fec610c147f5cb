# The toolchain that the build creates when no Emscripten 4+ is on PATH.
name: coverset
channels:
  - conda-forge
dependencies:
  - emscripten=4.0.9
  - eigen=5.0.1
  - gtest=1.18
  - cmake=4
  - ninja=1
  - nlohmann_json=3.12
