# A room is one folder of src/, built as a library. Each room publishes its headers through an
# include folder of its own, so an include that points against the dependencies does not compile.
function(add_room name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  set(include_dir ${CMAKE_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_dir})
  file(CREATE_LINK ${CMAKE_SOURCE_DIR}/src/${name} ${include_dir}/${name} SYMBOLIC)

  add_library(${name} INTERFACE)
  target_include_directories(${name} INTERFACE ${include_dir})
  target_link_libraries(${name} INTERFACE ${ARGN})
  if(sources)
    # Objects, not an archive: binding modules register themselves and nothing refers to them.
    add_library(${name}-objects OBJECT ${sources})
    target_include_directories(${name}-objects PRIVATE ${include_dir})
    target_link_libraries(${name}-objects PRIVATE ${ARGN})
    set_property(TARGET ${name} APPEND PROPERTY INTERFACE_LINK_LIBRARIES_DIRECT ${name}-objects)
  endif()
endfunction()

function(add_program name sources)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()
