cmake_minimum_required(VERSION 3.28)
project(bucle VERSION 0.1.0 LANGUAGES CXX)

set(BUCLE_SANITIZE "" CACHE STRING "A value for -fsanitize, such as address,undefined or thread")
set(BUCLE_V8_LIBRARIES "" CACHE STRING "A stand-alone V8 and ada, in place of libnode.so")
set(BUCLE_V8_INCLUDE_DIR "" CACHE PATH "The folder that holds the stand-alone V8's v8.h")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
add_compile_options(-O2 -Wall -Wextra -Werror -Wno-missing-field-initializers -pipe)
add_link_options(-fuse-ld=mold LINKER:--as-needed)
if(BUCLE_SANITIZE)
  add_compile_options(-O1 -g1 -Wno-error -fsanitize=${BUCLE_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${BUCLE_SANITIZE})
endif()

include(cmake/libraries.cmake)
include(cmake/rooms.cmake)

# Dependencies point one way: a room sees the headers and libraries of the rooms that it names.
add_room(loop)
add_room(io loop uv)
add_room(protocol io ssl crypto)
add_room(engine io v8 icuuc)
add_room(node engine protocol z brotlienc brotlidec zstd hdr_histogram)
add_room(web node)
add_room(electron web)
add_room(trace web)
add_room(doctor trace)
add_room(explore web)
add_room(cli electron doctor explore)
if(BUCLE_SANITIZE)
  # These get objects from the rooms above, which have no type information for this check to read.
  foreach(room loop io protocol)
    target_compile_options(${room}-objects PRIVATE -fno-sanitize=vptr)
  endforeach()
endif()

# A step passes through a dozen small functions of these, which are best inlined across files.
set_property(TARGET loop-objects PROPERTY INTERPROCEDURAL_OPTIMIZATION ON)
set_property(SOURCE src/node/steps.cpp PROPERTY COMPILE_OPTIONS -flto)

add_program(bucle src/cli/main.cpp cli)
add_program(make-image src/image/main.cpp electron doctor explore)
set_property(SOURCE src/node/identity.cpp PROPERTY COMPILE_DEFINITIONS
  BUCLE_VERSION="${PROJECT_VERSION}")

include(cmake/images.cmake)
add_image(node)
add_image(web)
add_image(electron electron-window)
include(cmake/viewer.cmake)

# Linked without V8, which shows that these rooms stand on their own.
file(GLOB unit_tests CONFIGURE_DEPENDS tests/unit/*.cpp)
add_program(unit-tests "${unit_tests};src/explore/plan.cpp" protocol)
target_include_directories(unit-tests PRIVATE ${CMAKE_BINARY_DIR}/include/explore)
target_link_libraries(unit-tests PRIVATE gtest gtest_main rapidcheck)
set_target_properties(unit-tests PROPERTIES EXCLUDE_FROM_ALL ON)
target_compile_options(unit-tests PRIVATE -O0)

add_program(binding-host tests/fuzz/main.cpp cli)
set_target_properties(binding-host PROPERTIES EXCLUDE_FROM_ALL ON)
