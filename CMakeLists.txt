cmake_minimum_required(VERSION 3.24)
project(coverset VERSION 0.1.0 LANGUAGES CXX)

option(COVERSET_TESTS "Build the C++ tests" OFF)
option(COVERSET_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(COVERSET_INSTALL "Install the library, its headers and its CMake package" ${PROJECT_IS_TOP_LEVEL})

include(FetchContent)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Eigen is header-only, so the host's copy also serves a cross build.
if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 QUIET NO_CMAKE_FIND_ROOT_PATH)
endif()
if(NOT TARGET Eigen3::Eigen)
  # SOURCE_SUBDIR has no CMakeLists.txt, which keeps Eigen's own targets and install rules out.
  FetchContent_Declare(Eigen3
    URL https://gitlab.com/libeigen/eigen/-/archive/5.0.1/eigen-5.0.1.tar.gz SOURCE_SUBDIR Eigen)
  FetchContent_MakeAvailable(Eigen3)
  add_library(Eigen3::Eigen INTERFACE IMPORTED)
  target_include_directories(Eigen3::Eigen INTERFACE ${eigen3_SOURCE_DIR})
endif()

if(COVERSET_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cpp/*.cpp)
# In WebAssembly, JavaScript reads and writes the JSON.
if(EMSCRIPTEN AND PROJECT_IS_TOP_LEVEL)
  list(FILTER sources EXCLUDE REGEX "/base/json_[a-z]+\\.cpp$")
endif()
add_library(coverset STATIC ${sources})
add_library(coverset::coverset ALIAS coverset)

# Headers are included as <coverset/...>, in the build tree as when installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/cpp ${PROJECT_BINARY_DIR}/include/coverset SYMBOLIC)
target_include_directories(coverset PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
target_compile_features(coverset PUBLIC cxx_std_20)
# A fused multiply-add would round a score differently in calibration and in prediction.
target_compile_options(coverset PUBLIC -ffp-contract=off PRIVATE -Wall -Wextra)
target_link_libraries(coverset PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
set_target_properties(coverset PROPERTIES POSITION_INDEPENDENT_CODE ON)

if(EMSCRIPTEN AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(bindings/embind)
  return()
endif()

if(NOT TARGET nlohmann_json::nlohmann_json)
  FetchContent_Declare(nlohmann_json
    URL https://github.com/nlohmann/json/releases/download/v3.12.0/json.tar.xz FIND_PACKAGE_ARGS 3.11)
  FetchContent_MakeAvailable(nlohmann_json)
endif()
target_link_libraries(coverset PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

if(COVERSET_INSTALL)
  include(CMakePackageConfigHelpers)
  include(GNUInstallDirs)
  set(package ${CMAKE_INSTALL_LIBDIR}/cmake/coverset)
  write_basic_package_version_file(coversetConfigVersion.cmake COMPATIBILITY SameMinorVersion)
  install(TARGETS coverset EXPORT coverset INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY cpp/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/coverset 
    FILES_MATCHING PATTERN "*.h" PATTERN json_values.h EXCLUDE)
  install(EXPORT coverset NAMESPACE coverset:: FILE coversetConfig.cmake DESTINATION ${package})
  install(FILES ${PROJECT_BINARY_DIR}/coversetConfigVersion.cmake DESTINATION ${package})
endif()

if(COVERSET_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()
