cmake_minimum_required(VERSION 3.25)
project(study LANGUAGES CXX)

find_package(crowdsim 0.2 REQUIRED)
add_executable(study study.cpp)
target_link_libraries(study PRIVATE crowdsim::sim)
