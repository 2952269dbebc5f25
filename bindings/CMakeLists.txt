# One set of objects is linked twice: core.wasm runs anywhere, core-threads.wasm needs shared memory.

add_library(whittle_bindings OBJECT bindings.cpp block_cache.cpp)
target_link_libraries(whittle_bindings PUBLIC whittle_core)

add_link_options(
  -lembind
  -fwasm-exceptions
  -Wno-version-check
  # js/host supplies the bytes and adapts Node's workers, so one glue serves everywhere.
  -sENVIRONMENT=web,worker
  -sMODULARIZE
  -sEXPORT_ES6
  -sWASM_ASYNC_COMPILATION=0
  -sINCOMING_MODULE_JS_API=wasmBinary,printErr
  -sFILESYSTEM=0
  -sDYNAMIC_EXECUTION=0
  -sABORTING_MALLOC=0
  -sSTACK_SIZE=1MB)

add_executable(core)
target_link_libraries(core whittle_bindings whittle_core)
target_link_options(core PRIVATE -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=6MB -sMAXIMUM_MEMORY=2GB)

# This memory has its full size from the start, which costs only address space. A thread may notice
# late that another has grown it.
add_executable(core-threads)
target_link_libraries(core-threads whittle_bindings whittle_core)
target_link_options(
  core-threads
  PRIVATE
  -pthread
  -sINITIAL_MEMORY=2047MB
  -sPTHREAD_POOL_SIZE=Module.workerCount
  -sPTHREAD_POOL_DELAY_LOAD
  -sEXPORTED_RUNTIME_METHODS=PThread)
