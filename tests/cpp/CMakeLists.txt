FetchContent_Declare(GTest
  URL https://github.com/google/googletest/archive/refs/tags/v1.17.0.tar.gz FIND_PACKAGE_ARGS)
FetchContent_MakeAvailable(GTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(coverset_tests ${sources})
target_link_libraries(coverset_tests PRIVATE coverset::coverset GTest::gtest_main nlohmann_json::nlohmann_json)
target_include_directories(coverset_tests PRIVATE .)
target_compile_definitions(coverset_tests PRIVATE COVERSET_FIXTURES="${PROJECT_SOURCE_DIR}/tests/js/fixtures")
# A packaged GoogleTest may bring a newer libstdc++ than the compiler's, found at run time.
target_link_options(coverset_tests PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--allow-shlib-undefined>)

include(GoogleTest)
gtest_discover_tests(coverset_tests DISCOVERY_MODE PRE_TEST)
