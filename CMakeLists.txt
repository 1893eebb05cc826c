cmake_minimum_required(VERSION 3.18)
file(STRINGS include/hotstack.h version_line REGEX "define HOTSTACK_VERSION")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(hotstack VERSION ${version} LANGUAGES C)
include(GNUInstallDirs)

# A static program starts in half the time, and runs in a container that has no libraries.
option(HOTSTACK_STATIC "Link the program statically" ON)
option(HOTSTACK_SANITIZE "Build with ASan and UBSan" OFF)
option(HOTSTACK_FUZZ "Build for libFuzzer, with clang; implies HOTSTACK_SANITIZE" OFF)
option(HOTSTACK_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_C_STANDARD 17)
set_property(GLOBAL PROPERTY RULE_MESSAGES OFF)
set_property(GLOBAL PROPERTY TARGET_MESSAGES OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
# A plain char is unsigned on aarch64. Both builds are to make the same of any byte.
add_compile_options(-fsigned-char -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wformat=2 $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation> -Wvla -fstack-protector-strong
                    -ffunction-sections -fdata-sections
                    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(HOTSTACK_WERROR)
  add_compile_options(-Werror)
endif()
if(HOTSTACK_SANITIZE OR HOTSTACK_FUZZ)
  set(HOTSTACK_STATIC OFF)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
endif()

# Some builds of lz4 need xxhash.
set(dependencies dw elf iberty yajl_s archive nettle csv gumbo zstd lzma lz4 xxhash bz2 z deflate pthread)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
# The program and the tests link this. The libraries that are installed are made from it.
add_library(internal STATIC ${library_sources})
target_include_directories(internal PUBLIC include PRIVATE src)
target_compile_options(internal PUBLIC ${sanitizers}
                       $<$<BOOL:${HOTSTACK_FUZZ}>:-fsanitize=fuzzer-no-link>)
target_link_options(internal PUBLIC ${sanitizers})
target_link_libraries(internal INTERFACE ${dependencies})

file(GLOB page_files CONFIGURE_DEPENDS src/render/page/*)
set_source_files_properties(src/render/page.c PROPERTIES OBJECT_DEPENDS "${page_files}")

file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS app/*.c)
set_source_files_properties(app/fleet/visit.c PROPERTIES OBJECT_DEPENDS
                            ${PROJECT_SOURCE_DIR}/app/fleet/visit.sh)
add_executable(hotstack ${program_sources})
target_sources(hotstack PRIVATE $<$<BOOL:${HOTSTACK_STATIC}>:packaging/elfutils_192.c>)
target_include_directories(hotstack PRIVATE app src)
target_link_libraries(hotstack PRIVATE internal event_extra event_openssl event_core ssl crypto)
target_compile_definitions(hotstack PRIVATE $<$<BOOL:${HOTSTACK_STATIC}>:HOTSTACK_STATIC>)
target_link_options(hotstack PRIVATE -Wl,--gc-sections $<$<BOOL:${HOTSTACK_STATIC}>:-static-pie>)

add_executable(example-threads examples/threads.c)
target_link_libraries(example-threads PRIVATE internal)

add_executable(floor EXCLUDE_FROM_ALL bench/floor.c)

include(packaging/install.cmake)
add_subdirectory(tests EXCLUDE_FROM_ALL)
