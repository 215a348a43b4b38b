#include "kernels/device/thread_pool.hpp"

#include <sched.h>

#include <utility>

#include "kernels/device/atomic.hpp"

namespace scree {

ThreadPool::ThreadPool(int size) : errors_(size) {
  for (int thread = 1; thread < size; ++thread) {
    workers_.emplace_back([this, thread] { serve(thread); });
  }
}

ThreadPool::~ThreadPool() {
  job_ = nullptr;
  ++round_;
  round_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::run(const std::function<void(int)>& job) {
  if (workers_.empty()) return job(0);
  job_ = &job;
  __atomic_add_fetch(&jobs_on_threads, 1, __ATOMIC_RELAXED);
  busy_ = size() - 1;
  ++round_;
  round_.notify_all();
  attempt(0);
  while (busy_ > 0) std::this_thread::yield();
  __atomic_sub_fetch(&jobs_on_threads, 1, __ATOMIC_RELAXED);
  for (std::exception_ptr& error : errors_) {
    if (error) std::rethrow_exception(std::exchange(error, nullptr));
  }
}

void ThreadPool::serve(int thread) {
  constexpr int yields_before_sleep = 2000;
  for (std::uint32_t done = 0;; ++done) {
    for (int i = 0; i < yields_before_sleep && round_ == done; ++i) std::this_thread::yield();
    round_.wait(done);
    if (job_ == nullptr) return;
    attempt(thread);
    --busy_;
  }
}

void ThreadPool::attempt(int thread) {
  try {
    (*job_)(thread);
  } catch (...) {
    errors_[thread] = std::current_exception();
  }
}

int usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return CPU_COUNT(&cores);
}

}  // namespace scree
