# It runs inside users' programs, so every preset builds it alike: optimised, with no sanitizer, no
# C++ library, and no use of the vector registers that hold their arguments.
set(CMAKE_CXX_FLAGS "")
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tracer SHARED ${sources})
target_include_directories(tracer PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(tracer PRIVATE -O2 -mgeneral-regs-only -fno-exceptions -fno-rtti
  -fno-threadsafe-statics -fvisibility=hidden -U_FORTIFY_SOURCE
  $<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>)
target_link_options(tracer PRIVATE LINKER:--as-needed LINKER:-z,now)
set_target_properties(tracer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
