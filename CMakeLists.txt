cmake_minimum_required(VERSION 3.20)
# The first whose C++ library has std::to_chars for floats. The default would be the version that builds.
set(CMAKE_OSX_DEPLOYMENT_TARGET 13.3 CACHE STRING "The oldest macOS that the module runs on")
project(warpbench LANGUAGES CXX)

option(WARPBENCH_CUDA "Build the CUDA back end" OFF)
option(WARPBENCH_WERROR "Treat compiler warnings as errors" OFF)
set(WARPBENCH_SANITIZE "" CACHE STRING "The value of -fsanitize for the CPU code")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS native/*.cpp)
file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS native/*.cu native/runtime/cuda/*.cpp)
file(GLOB tracer_sources CONFIGURE_DEPENDS native/tracer/*.cpp)
list(REMOVE_ITEM sources ${cuda_sources} ${tracer_sources})
add_library(warpbench MODULE ${sources} ${CMAKE_JS_SRC})
set_target_properties(warpbench PROPERTIES PREFIX "" SUFFIX ".node"
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/Release")
target_include_directories(warpbench PRIVATE native)
target_include_directories(warpbench SYSTEM PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(warpbench PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL)
target_link_libraries(warpbench PRIVATE Threads::Threads ${CMAKE_JS_LIB})

# Node's functions come from whichever program loads the module.
if(APPLE)
  target_link_options(warpbench PRIVATE -undefined dynamic_lookup)
elseif(MSVC)
  execute_process(COMMAND lib /def:${CMAKE_JS_NODELIB_DEF} /out:${CMAKE_JS_NODELIB_TARGET} ${CMAKE_STATIC_LINKER_FLAGS})
  target_link_options(warpbench PRIVATE /DELAYLOAD:node.exe)
  target_link_libraries(warpbench PRIVATE delayimp)
endif()
if(WIN32)
  target_compile_definitions(warpbench PRIVATE NOMINMAX)
endif()

if(MSVC)
  set(warnings /W3 /utf-8)
else()
  set(warnings -Wall -Wextra)
endif()
if(WARPBENCH_WERROR)
  list(APPEND warnings -Werror)
  target_compile_options(warpbench PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
endif()
# The three -f flags let loops that hold comparisons, square roots and sums vectorise. None assumes away NaN.
# -Wpsabi is about passing vector types between libraries, which never happens here.
set(cpu_flags -fno-math-errno -fno-trapping-math -fopenmp-simd -Wno-psabi)
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  # An & between comparisons is meant: it keeps a branch out of a loop.
  list(APPEND cpu_flags -Wno-bitwise-instead-of-logical)
endif()
if(MSVC)
  list(TRANSFORM cpu_flags PREPEND /clang:)
endif()
if(WARPBENCH_SANITIZE)
  list(APPEND cpu_flags -O1 -g1 -fsanitize=${WARPBENCH_SANITIZE} -fno-sanitize-recover=all)
  target_link_options(warpbench PRIVATE -fsanitize=${WARPBENCH_SANITIZE})
endif()
target_compile_options(warpbench PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${warnings};${cpu_flags}>")
# Parsing these again is most of the time that a small file takes to compile.
foreach(header algorithm chrono cmath functional map memory mutex numeric span variant vector)
  target_precompile_headers(warpbench PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
endforeach()

if(WARPBENCH_CUDA)
  enable_language(CUDA)
  # CMake learns this flag in 3.25.2, and Debian 12 has 3.25.1.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  target_sources(warpbench PRIVATE ${cuda_sources})
  target_include_directories(warpbench SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_compile_definitions(warpbench PRIVATE WARPBENCH_CUDA)
  list(JOIN warnings "," host_warnings)
  target_compile_options(warpbench PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Xcompiler=${host_warnings}>")
  if(MSVC)
    # CUB and libcu++ refuse Microsoft's older preprocessor.
    target_compile_options(warpbench PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=/Zc:preprocessor>)
  endif()
  # A static runtime lets the module load on a machine that has no NVIDIA driver.
  set_target_properties(warpbench PROPERTIES CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY Static
                        CUDA_VISIBILITY_PRESET hidden)
endif()

# The library that is loaded into a profiled program. It needs only CUPTI's headers to build.
if(WARPBENCH_CUDA AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_path(CUPTI_INCLUDE cupti.h HINTS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}
            "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/extras/CUPTI/include")
endif()
if(CUPTI_INCLUDE)
  add_library(warpbench-tracer MODULE ${tracer_sources})
  set_target_properties(warpbench-tracer PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/Release")
  target_include_directories(warpbench-tracer PRIVATE native)
  target_include_directories(warpbench-tracer SYSTEM PRIVATE ${CUPTI_INCLUDE} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_compile_options(warpbench-tracer PRIVATE ${warnings})
  target_link_libraries(warpbench-tracer PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  # The program may have an older C++ library loaded, as conda's Python has. Its thread and handlers outlive a dlclose.
  # Unused parts of that library are dropped, since one of them needs a newer glibc than Ubuntu 22.04 has.
  target_link_options(warpbench-tracer PRIVATE -static-libstdc++ -z nodelete LINKER:--gc-sections
                      "LINKER:--version-script=${CMAKE_SOURCE_DIR}/native/tracer/exports.map")
endif()
