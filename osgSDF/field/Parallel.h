#pragma once

#include <cstddef>
#include <functional>

namespace osgSDF {

/** How many threads forEachInParallel() uses at most. */
std::size_t workerCount();

/** Calls work(index, worker) for each index below `count`, and returns when all are done. */
void forEachInParallel(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work);

}
