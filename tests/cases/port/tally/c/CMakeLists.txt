cmake_minimum_required(VERSION 3.13)
project(tally C)

set(CMAKE_C_STANDARD 11)

add_executable(tally tally.c)
target_compile_options(tally PRIVATE -Wall -Wextra -ffp-contract=off)
target_link_libraries(tally PRIVATE m)
