# The page that `bucle trace --html` fills in.

set(viewer_page ${CMAKE_BINARY_DIR}/share/bucle/viewer.html)
file(GLOB_RECURSE viewer_sources CONFIGURE_DEPENDS viewer/*.ts viewer/*.css)
add_custom_command(OUTPUT ${viewer_page}
  COMMAND ${NODE} ${CMAKE_SOURCE_DIR}/tools/viewer.mjs ${viewer_page}
  DEPENDS tools/viewer.mjs package-lock.json ${viewer_sources})
add_custom_target(viewer ALL DEPENDS ${viewer_page})
