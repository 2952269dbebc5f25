cmake_minimum_required(VERSION 3.25)
project(whittle CXX)

set(WHITTLE_SANITIZE "" CACHE STRING "Sanitizers for the native build, such as address,undefined")
option(WHITTLE_FUZZ "Build the libFuzzer target" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

if(EMSCRIPTEN)
  add_compile_options(-msimd128 -fwasm-exceptions -pthread -flto)
  # Most runs end before the engine has warmed up, and it compiles, counts and optimizes whole
  # functions, so small ones start fastest. LLVM inlines any function that has one caller, through a
  # fixed bonus. Multiplying its other costs by twenty limits that to short functions.
  foreach(cost inline-instr-cost=100 inline-call-penalty=500 inline-threshold=1500
               inlinehint-threshold=3000)
    add_compile_options("SHELL:-mllvm -${cost}")
    add_link_options(LINKER:-mllvm,-${cost})
  endforeach()
  add_link_options(-flto -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=30)
endif()
if(WHITTLE_SANITIZE)
  add_compile_options(-fsanitize=${WHITTLE_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${WHITTLE_SANITIZE})
endif()
if(WHITTLE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Under CMAKE_UNITY_BUILD, each folder of a target's sources is one translation unit.
function(group_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(whittle_core STATIC ${core_sources})
target_include_directories(whittle_core PUBLIC src)
group_by_folder(whittle_core)
# Unoptimized, much of the build is parsing the standard library once for each folder.
if(WHITTLE_SANITIZE)
  target_precompile_headers(whittle_core PRIVATE <algorithm> <array> <memory> <optional> <span>
                            <string> <vector>)
endif()

if(EMSCRIPTEN)
  add_subdirectory(bindings)
  return()
endif()

find_package(Threads REQUIRED)
target_link_libraries(whittle_core PUBLIC Threads::Threads)

add_executable(whittle-native test/native/main.cpp)
target_link_libraries(whittle-native whittle_core)

find_package(GTest REQUIRED)
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS test/unit/*.cpp)
if(unit_sources)
  add_executable(whittle-unit ${unit_sources})
  target_link_libraries(whittle-unit whittle_core GTest::gtest_main)
  group_by_folder(whittle-unit)
endif()

if(WHITTLE_FUZZ)
  file(GLOB_RECURSE reader_sources CONFIGURE_DEPENDS src/support/*.cpp src/wasm/*.cpp)
  add_executable(fuzz-reader test/fuzz/reader.cpp ${reader_sources})
  target_include_directories(fuzz-reader PRIVATE src)
  target_link_libraries(fuzz-reader Threads::Threads -fsanitize=fuzzer)
  group_by_folder(fuzz-reader)
endif()
