cmake_minimum_required(VERSION 3.25)
project(hover LANGUAGES CXX)

find_package(scree 0.1 REQUIRED)

add_executable(hover hover.cpp)
target_link_libraries(hover PRIVATE scree::scree)
