# The toolchain file of scripts/cross-build, which sets these two.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES HOTSTACK_PROCESSOR HOTSTACK_LIBRARIES)

set(triplet ${HOTSTACK_PROCESSOR}-linux-gnu)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${HOTSTACK_PROCESSOR})
set(CMAKE_C_COMPILER ${triplet}-gcc)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${HOTSTACK_LIBRARIES}/usr/include
                                         ${HOTSTACK_LIBRARIES}/usr/include/${triplet})
set(folder ${HOTSTACK_LIBRARIES}/usr/lib/${triplet})
foreach(kind EXE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-L${folder} -Wl,-rpath-link,${folder}")
endforeach()
