cmake_minimum_required(VERSION 3.20)
project(warpbench LANGUAGES CXX)

option(WARPBENCH_CUDA "Build the CUDA back end" OFF)
option(WARPBENCH_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/addon/*.cpp native/runtime/*.cpp native/runtime/system/*.cpp
     native/operations/*.cpp
     native/operations/*/*.cpp)
add_library(warpbench MODULE ${sources})
set_target_properties(warpbench PROPERTIES PREFIX "" SUFFIX ".node")
target_include_directories(warpbench PRIVATE native)
target_include_directories(warpbench SYSTEM PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(warpbench PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL)
target_link_libraries(warpbench PRIVATE Threads::Threads ${CMAKE_JS_LIB})

set(warnings -Wall -Wextra)
if(WARPBENCH_WERROR)
  list(APPEND warnings -Werror)
  target_compile_options(warpbench PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
endif()
# The three -f flags let loops that hold comparisons, square roots and sums vectorise. None assumes away NaN.
# -Wpsabi is about passing vector types between libraries, which never happens here.
target_compile_options(warpbench PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:${warnings};-fno-math-errno;-fno-trapping-math;-fopenmp-simd;-Wno-psabi>")

if(WARPBENCH_CUDA)
  enable_language(CUDA)
  # CMake learns this flag in 3.25.2, and Debian 12 has 3.25.1.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  file(GLOB cuda_sources CONFIGURE_DEPENDS native/runtime/cuda/*.cpp native/runtime/cuda/*.cu
       native/operations/*/*.cu)
  target_sources(warpbench PRIVATE ${cuda_sources})
  target_include_directories(warpbench SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_compile_definitions(warpbench PRIVATE WARPBENCH_CUDA)
  list(JOIN warnings "," host_warnings)
  target_compile_options(warpbench PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Xcompiler=${host_warnings}>")
  # A static runtime lets the module load on a machine that has no NVIDIA driver.
  set_target_properties(warpbench PROPERTIES CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY Static
                        CUDA_VISIBILITY_PRESET hidden)
endif()
