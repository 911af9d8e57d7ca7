find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)
assay_install_npm_packages()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/(cases|corpora|fuzz)/")
add_executable(assay_tests ${sources})
add_dependencies(assay_tests assay)
target_include_directories(assay_tests PRIVATE .)
target_link_libraries(assay_tests PRIVATE assay_audit GTest::gmock_main rapidcheck re2)
target_precompile_headers(assay_tests PRIVATE ../cmake/common.h <gmock/gmock.h> <nlohmann/json.hpp>)
set_source_files_properties(support/assay.cpp PROPERTIES COMPILE_DEFINITIONS
  "ASSAY_PROGRAM=\"$<TARGET_FILE:assay>\";ASSAY_SOURCE=\"${PROJECT_SOURCE_DIR}\"")

gtest_discover_tests(assay_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  PROPERTIES TIMEOUT 600 ENVIRONMENT RC_PARAMS=seed=1)

foreach(tool move_programs move_suites)
  add_executable(${tool} corpora/${tool}.cpp)
  target_link_libraries(${tool} PRIVATE assay_move re2)
  assay_precompile(${tool})
endforeach()

# Every build compiles the fuzzer, so that it stays in step. Only the asan preset can link it.
file(GLOB sources CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(fuzz_targets OBJECT ${sources})
target_link_libraries(fuzz_targets PUBLIC assay_audit assay_server)
assay_precompile(fuzz_targets)
set_source_files_properties(fuzz/move.cpp PROPERTIES COMPILE_DEFINITIONS
  "ASSAY_LIBRARY=\"${CMAKE_CURRENT_SOURCE_DIR}/cases/move/std/sources/std.move\"")
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  # Optimising the tests themselves would cost more time than it saves.
  target_compile_options(assay_tests PRIVATE -O0)
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz_targets)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
