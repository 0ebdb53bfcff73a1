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

# Puts a copy of `library` there that loads faster.
function(prelink library)
  set(copy ${CMAKE_BINARY_DIR}/lib/bucle/${library})
  file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/lib/bucle)
  add_custom_command(OUTPUT ${copy}
    COMMAND ${NODE} ${CMAKE_SOURCE_DIR}/tools/prelink.mjs ${prefix}/lib/${library} ${copy}
    DEPENDS tools/prelink.mjs ${prefix}/lib/${library})
  add_custom_target(prelinked-${library} ALL DEPENDS ${copy})
endfunction()

prelink(libstdc++.so.6)
prelink(libzstd.so.1)
if(BUCLE_V8_LIBRARIES)
  set(v8_libraries ${BUCLE_V8_LIBRARIES})
  set(v8_headers ${BUCLE_V8_INCLUDE_DIR})
else()
  find_file(v8_libraries libnode.so.147 PATHS ${prefix}/lib NO_DEFAULT_PATH REQUIRED)
  set(v8_headers ${prefix}/include/node)
  foreach(library libnode.so.147 libcares.so.2 libsqlite3.so.0)
    prelink(${library})
  endforeach()
endif()
add_library(v8 INTERFACE)
target_include_directories(v8 SYSTEM INTERFACE ${v8_headers})
target_link_libraries(v8 INTERFACE ${v8_libraries})
# V8 is built without type information, so its subclasses must be too.
target_compile_options(v8 INTERFACE -fno-rtti)
