# The second build of the addon, through cmake-js. `npm run test:sanitizers` and `npm run fuzz` use it.
cmake_minimum_required(VERSION 3.18)
project(numen CXX)

option(NUMEN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(NUMEN_FUZZ "Build the libFuzzer harness in place of the addon (needs clang)" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

execute_process(COMMAND node scripts/native-sources.mjs WORKING_DIRECTORY ${CMAKE_SOURCE_DIR} OUTPUT_VARIABLE SOURCES)
separate_arguments(SOURCES UNIX_COMMAND "${SOURCES}")

if(NUMEN_FUZZ)
  # The binding shares its unit with the vectors and the store.
  list(FILTER SOURCES EXCLUDE REGEX "binding")
  file(GLOB VECTOR_SOURCES native/vectors/*.cc native/store/*.cc)
  add_executable(numen ${SOURCES} ${VECTOR_SOURCES} test/fuzz/segment_fuzzer.cc)
  set(SANITIZERS fuzzer,address,undefined)
else()
  # The fuzzer's harness is built here too, so that it cannot fall behind the code unnoticed.
  add_library(numen SHARED ${SOURCES} ${CMAKE_JS_SRC} test/fuzz/segment_fuzzer.cc)
  set_target_properties(numen PROPERTIES PREFIX "" SUFFIX ".node")
  target_include_directories(numen SYSTEM PRIVATE ${CMAKE_JS_INC})
  target_compile_definitions(numen PRIVATE NAPI_CPP_EXCEPTIONS NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS NOMINMAX)
  target_link_libraries(numen PRIVATE ${CMAKE_JS_LIB})
  set(SANITIZERS address,undefined)
endif()

target_include_directories(numen PRIVATE native)
if(NOT MSVC)
  target_compile_options(numen PRIVATE -ffp-contract=off -Wall -Wextra -Werror)
endif()
if(NUMEN_SANITIZE OR NUMEN_FUZZ)
  target_compile_options(numen PRIVATE -fsanitize=${SANITIZERS} -fno-sanitize-recover=all -O1 -g1)
  target_compile_definitions(numen PRIVATE _GLIBCXX_ASSERTIONS NUMEN_SANITIZED)
  target_link_options(numen PRIVATE -fsanitize=${SANITIZERS})
endif()
