cmake_minimum_required(VERSION 3.25)
project(whittle CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(whittle_core STATIC ${core_sources})
target_include_directories(whittle_core PUBLIC src)

find_package(Threads REQUIRED)
target_link_libraries(whittle_core PUBLIC Threads::Threads)

add_executable(whittle-native test/native/main.cpp)
target_link_libraries(whittle-native whittle_core)

find_package(GTest REQUIRED)
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS test/unit/*.cpp)
if(unit_sources)
  add_executable(whittle-unit ${unit_sources})
  target_link_libraries(whittle-unit whittle_core GTest::gtest_main)
endif()
