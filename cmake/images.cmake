# An image holds one host's share of lib/: the sources, a start-up snapshot and code caches.
# V8 takes one snapshot in a process, so a host with threads of another kind names their entries
# after its own, and each becomes a further context of the snapshot.

function(add_image host)
  set(modules ${CMAKE_BINARY_DIR}/lib/${host}.json)
  set(image ${CMAKE_BINARY_DIR}/share/bucle/${host}.image)
  file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
  add_custom_command(OUTPUT ${modules}
    COMMAND ${NODE} ${CMAKE_SOURCE_DIR}/tools/lib/build.mjs ${modules} ${host} ${ARGN}
    DEPENDS package-lock.json
    DEPFILE ${modules}.d)
  add_custom_command(OUTPUT ${image}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_BINARY_DIR}/share/bucle
    COMMAND make-image ${modules} ${image} ${host} ${ARGN}
    DEPENDS make-image ${modules})
  add_custom_target(${host}-host ALL DEPENDS ${image} bucle)
endfunction()
