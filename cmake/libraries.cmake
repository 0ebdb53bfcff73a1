# Every library but V8 is linked by name from the environment's prefix.
list(GET CMAKE_PREFIX_PATH 0 prefix)
include_directories(SYSTEM ${prefix}/include)
link_directories(${prefix}/lib)
link_libraries(pthread dl)
find_program(NODE node REQUIRED)

# The programs look in lib/bucle first, as do their libraries, which the older kind of tag allows.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib/bucle ${prefix}/lib)
add_link_options(LINKER:--disable-new-dtags)

if(BUCLE_V8_LIBRARIES)
  set(v8_libraries ${BUCLE_V8_LIBRARIES})
  set(v8_headers ${BUCLE_V8_INCLUDE_DIR})
else()
  find_file(v8_libraries libnode.so.147 PATHS ${prefix}/lib NO_DEFAULT_PATH REQUIRED)
  set(v8_headers ${prefix}/include/node)
  set(prelinked ${CMAKE_BINARY_DIR}/lib/bucle/libnode.so.147)
  file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/lib/bucle)
  add_custom_command(OUTPUT ${prelinked}
    COMMAND ${NODE} ${CMAKE_SOURCE_DIR}/tools/prelink.mjs ${v8_libraries} ${prelinked}
    DEPENDS tools/prelink.mjs ${v8_libraries})
  add_custom_target(prelinked-engine ALL DEPENDS ${prelinked})
endif()
add_library(v8 INTERFACE)
target_include_directories(v8 SYSTEM INTERFACE ${v8_headers})
target_link_libraries(v8 INTERFACE ${v8_libraries})
# V8 is built without type information, so its subclasses must be too.
target_compile_options(v8 INTERFACE -fno-rtti)
