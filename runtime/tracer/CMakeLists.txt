# It runs inside users' programs, so every preset builds it alike: optimised, with no sanitizer, no
# C++ library, and no use of the vector registers that hold their arguments.
set(CMAKE_CXX_FLAGS "")
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tracer SHARED ${sources})
target_include_directories(tracer PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(tracer PRIVATE -O2 -fno-builtin -fno-exceptions -fno-rtti
  -fno-threadsafe-statics -fvisibility=hidden -U_FORTIFY_SOURCE)
# On x86-64, clang takes -mgeneral-regs-only to forbid the C++ library's headers too.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(tracer PRIVATE -mno-sse -mno-mmx)
endif()
target_link_options(tracer PRIVATE LINKER:--as-needed LINKER:-z,now)
set_target_properties(tracer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
