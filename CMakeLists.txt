cmake_minimum_required(VERSION 3.25)
project(assay VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(ASSAY_TESTS "Build the tests" OFF)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/tree_sitter.cmake)
include(cmake/layers.cmake)

assay_layer(base PUBLIC fmt::fmt Boost::headers Threads::Threads PRIVATE cryptopp)
assay_layer(process PUBLIC assay_base PRIVATE seccomp)
assay_layer(store PUBLIC assay_base PRIVATE SQLiteCpp)
assay_layer(report PUBLIC assay_base nlohmann_json::nlohmann_json PRIVATE re2)
assay_layer(trace PUBLIC assay_base dw elf PRIVATE nlohmann_json::nlohmann_json)
add_subdirectory(runtime/tracer)
assay_layer(settings PUBLIC assay_process assay_report PRIVATE tomlplusplus::tomlplusplus)
assay_layer(shard PUBLIC assay_report PRIVATE assay_process assay_store)
assay_layer(smt PUBLIC assay_process PRIVATE re2)
assay_layer(agent PUBLIC assay_process PRIVATE nlohmann_json::nlohmann_json re2)
assay_layer(lang/move
  PUBLIC assay_base assay_report assay_settings assay_smt
  PRIVATE assay_process assay_store tomlplusplus::tomlplusplus cryptopp secp256k1 sodium)
assay_layer(lang/p PUBLIC assay_base assay_report assay_settings)
assay_layer(lang/source PUBLIC assay_report PRIVATE tree_sitter tomlplusplus::tomlplusplus)
assay_layer(test PUBLIC assay_move assay_p assay_shard PRIVATE assay_store re2)
assay_layer(mutate PUBLIC assay_move assay_p assay_shard assay_store PRIVATE assay_verify)
assay_embed_text(assay_mutate viewer.inc
  ${npm_modules}/mutation-testing-elements/dist/mutation-test-elements.js)
assay_layer(verify
  PUBLIC assay_agent assay_store assay_report assay_settings assay_shard assay_smt assay_move
  PRIVATE re2 tomlplusplus::tomlplusplus)
assay_embed_runtime(assay_verify)
foreach(file provers.toml acl2.lisp hol_light.ml)
  cmake_path(GET file STEM name)
  assay_embed_text(assay_verify ${name}.inc ${PROJECT_SOURCE_DIR}/runtime/provers/${file})
endforeach()
assay_layer(mine PUBLIC assay_agent assay_mutate assay_test PRIVATE assay_smt)
assay_layer(tunnel
  PUBLIC assay_source assay_mutate PRIVATE assay_trace simdjson::simdjson tomlplusplus::tomlplusplus)
assay_layer(port
  PUBLIC assay_agent assay_report assay_settings assay_trace
  PRIVATE re2)
foreach(script cc contract journal rustc split steps)
  assay_embed_text(assay_port ${script}_script.inc ${PROJECT_SOURCE_DIR}/runtime/port/${script}.sh)
endforeach()
assay_layer(audit PUBLIC assay_port assay_verify assay_test assay_mutate assay_mine assay_tunnel PRIVATE re2)
assay_embed_text(assay_audit starter.inc ${PROJECT_SOURCE_DIR}/src/audit/starter.toml)

assay_layer(server PUBLIC assay_verify PRIVATE re2)
assay_embed_text(assay_server openapi.inc ${PROJECT_SOURCE_DIR}/src/server/openapi.json)

assay_layer(mcp PUBLIC assay_verify)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(assay ${cli_sources})
target_link_libraries(assay PRIVATE assay_audit assay_mcp assay_server CLI11::CLI11)
target_precompile_headers(assay PRIVATE cmake/common.h <CLI/CLI.hpp>)
add_dependencies(assay tracer)
set_source_files_properties(src/cli/delivery.cpp src/capi/assay.cpp PROPERTIES
  COMPILE_DEFINITIONS ASSAY_VERSION="${PROJECT_VERSION}")

add_library(libassay SHARED src/capi/assay.cpp)
target_include_directories(libassay PRIVATE src)
set_target_properties(libassay PROPERTIES OUTPUT_NAME assay SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_dependencies(assay libassay)

include(cmake/install.cmake)

if(ASSAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
