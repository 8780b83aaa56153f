# From the top of the checkout, with `attrium` on the path:
#     cmake -S examples/cpp-driver -B target/cpp-driver
#     cmake --build target/cpp-driver
#     target/cpp-driver/driver dg2 examples/cpp-driver/blur.visaasm

cmake_minimum_required(VERSION 3.20)
project(driver LANGUAGES CXX)

find_program(ATTRIUM_EXECUTABLE attrium REQUIRED)
execute_process(
  COMMAND "${ATTRIUM_EXECUTABLE}" cmake -o "${PROJECT_BINARY_DIR}/attrium.cmake"
  COMMAND_ERROR_IS_FATAL ANY)
include("${PROJECT_BINARY_DIR}/attrium.cmake")

add_executable(driver driver.cpp)
attrium_generate(driver REGISTRY ../../defs/registry.toml OUTPUT gpu.hpp NAMESPACE gpu)
