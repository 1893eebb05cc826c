# What `make install` builds and installs, beside the program.
include(CMakePackageConfigHelpers)

list(TRANSFORM dependencies REPLACE yajl_s yajl OUTPUT_VARIABLE shared_dependencies)
add_library(shared SHARED $<TARGET_OBJECTS:internal>)
set_target_properties(shared PROPERTIES OUTPUT_NAME hotstack LINKER_LANGUAGE C
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
add_dependencies(shared internal)
target_link_libraries(shared PRIVATE ${shared_dependencies})
target_link_options(shared PRIVATE ${sanitizers} -Wl,--exclude-libs=ALL,--as-needed)

# Joined into one object, the library can keep its inner names from clashing with a program's.
add_custom_command(
  OUTPUT libhotstack.a
  COMMAND ${CMAKE_LINKER} -r --whole-archive $<TARGET_FILE:internal> -o hotstack.o
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden --strip-debug hotstack.o
  COMMAND ${CMAKE_AR} rcsD libhotstack.a hotstack.o
  DEPENDS internal)

find_program(SCDOC scdoc REQUIRED)
add_custom_command(
  OUTPUT hotstack.1
  COMMAND ${SCDOC} < ${PROJECT_SOURCE_DIR}/docs/hotstack.1.scd > hotstack.1
  DEPENDS docs/hotstack.1.scd)

# The generator of the completions runs during the build, so it is compiled for this machine even
# if the program is not. The object library only gets it the warnings and the lint.
set(default_host_cc ${CMAKE_C_COMPILER})
if(CMAKE_CROSSCOMPILING)
  set(default_host_cc cc)
endif()
set(HOTSTACK_HOST_CC ${default_host_cc} CACHE STRING "The C compiler for the machine that builds")
set(generator_sources packaging/make_completion.c app/cli/command_table.c app/cli/option_table.c)
file(GLOB table_headers CONFIGURE_DEPENDS app/cli/*.h include/*.h)
list(TRANSFORM generator_sources PREPEND ${PROJECT_SOURCE_DIR}/)
add_custom_command(
  OUTPUT make-completion
  COMMAND ${HOTSTACK_HOST_CC} -std=gnu17 -I${PROJECT_SOURCE_DIR}/app -I${PROJECT_SOURCE_DIR}/src
          -I${PROJECT_SOURCE_DIR}/include ${generator_sources} -o make-completion
  DEPENDS ${generator_sources} ${table_headers})
add_library(make-completion-check OBJECT packaging/make_completion.c)
target_include_directories(make-completion-check PRIVATE app)
foreach(script completion.bash completion.zsh)
  add_custom_command(
    OUTPUT ${script}
    COMMAND ./make-completion < ${PROJECT_SOURCE_DIR}/packaging/${script} > ${script}
    DEPENDS ${PROJECT_BINARY_DIR}/make-completion ${PROJECT_SOURCE_DIR}/packaging/${script})
endforeach()
add_custom_target(completions DEPENDS ${PROJECT_BINARY_DIR}/completion.bash
                                      ${PROJECT_BINARY_DIR}/completion.zsh)

add_custom_target(installed-files ALL DEPENDS libhotstack.a hotstack.1)
add_dependencies(installed-files completions)

# Both descriptions find the prefix from their own place, so the installed tree can be moved.
file(RELATIVE_PATH library_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM dependencies PREPEND -l OUTPUT_VARIABLE dependency_flags)
list(JOIN dependency_flags " " dependency_flags)
configure_file(packaging/hotstack.pc.in hotstack.pc @ONLY)
configure_file(packaging/hotstack-config.cmake.in hotstack-config.cmake @ONLY)
write_basic_package_version_file(hotstack-config-version.cmake COMPATIBILITY SameMajorVersion)

set(built ${PROJECT_BINARY_DIR})
install(TARGETS hotstack shared)
install(FILES ${built}/libhotstack.a TYPE LIB)
install(FILES include/hotstack.h TYPE INCLUDE)
install(FILES ${built}/hotstack.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${built}/hotstack-config.cmake ${built}/hotstack-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/hotstack)
install(FILES ${built}/hotstack.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${built}/completion.bash RENAME hotstack
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${built}/completion.zsh RENAME _hotstack
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES LICENSE TYPE DOC)
