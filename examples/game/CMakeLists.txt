cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

find_package(crowdsim 0.1 REQUIRED)
add_executable(game game.cpp)
target_link_libraries(game PRIVATE crowdsim::sim)
