find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(assay_tests ${sources})
add_dependencies(assay_tests assay)
target_include_directories(assay_tests PRIVATE .)
target_link_libraries(assay_tests PRIVATE assay_audit GTest::gmock_main rapidcheck)
set_source_files_properties(support/assay.cpp PROPERTIES COMPILE_DEFINITIONS
  "ASSAY_PROGRAM=\"$<TARGET_FILE:assay>\";ASSAY_SOURCE=\"${PROJECT_SOURCE_DIR}\"")

gtest_discover_tests(assay_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  PROPERTIES TIMEOUT 600 ENVIRONMENT RC_PARAMS=seed=1)
