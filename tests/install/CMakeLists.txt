# A host's project, which finds an installed leyden.
cmake_minimum_required(VERSION 3.22...4.0)
project(host LANGUAGES C)
find_package(leyden ${VERSION} REQUIRED)
add_executable(host host.c)
target_link_libraries(host PRIVATE leyden::leyden)
