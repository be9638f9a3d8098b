# Builds the examples against an installed stepbench:
#
#     cmake -S examples/embed -B build/embed -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/embed
cmake_minimum_required(VERSION 3.21)
project(stepbench_examples C)

find_package(stepbench 1 REQUIRED COMPONENTS integrators analysis)

add_executable(game_loop game_loop.c)
target_link_libraries(game_loop PRIVATE stepbench::integrators)

add_executable(order_test order_test.c)
target_link_libraries(order_test PRIVATE stepbench::analysis)

add_executable(time_steps time_steps.c)
target_link_libraries(time_steps PRIVATE stepbench::analysis)

enable_testing()
add_test(NAME game_loop COMMAND game_loop)
add_test(NAME order_test COMMAND order_test)
add_test(NAME time_steps COMMAND time_steps)
