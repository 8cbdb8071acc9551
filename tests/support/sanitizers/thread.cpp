// GCC's OpenMP runtime is built without TSan, which therefore sees neither the start nor the end of
// a parallel region, and takes everything that one touches for a race. These wrappers tell it of
// that order and of nothing else, so a race between the threads of a region is still found.

#include <dlfcn.h>

// NOLINTBEGIN(readability-identifier-naming): these are the runtimes' own names.
extern "C" void __tsan_acquire(void* address);
extern "C" void __tsan_release(void* address);

namespace {

using Body = void (*)(void*);

struct Region {
  Body body;
  void* data;
  char start = 0;  ///< Only its address matters, as does the next one's.
  char end = 0;
};

void take_part(void* address) {
  auto* region = static_cast<Region*>(address);
  __tsan_acquire(&region->start);
  region->body(region->data);
  __tsan_release(&region->end);
}

template <class... Arguments>
void call_runtime(const char* name, Arguments... arguments) {
  reinterpret_cast<void (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

template <class... Arguments>
void run_region(const char* name, Region region, Arguments... arguments) {
  __tsan_release(&region.start);
  call_runtime(name, take_part, static_cast<void*>(&region), arguments...);
  __tsan_acquire(&region.end);
}

}  // namespace

extern "C" {

void GOMP_parallel(Body body, void* data, unsigned threads, unsigned flags) {
  run_region(__func__, {body, data}, threads, flags);
}

void GOMP_parallel_loop_nonmonotonic_dynamic(Body body, void* data, unsigned threads, long first,
                                             long end, long step, long chunk, unsigned flags) {
  run_region(__func__, {body, data}, threads, first, end, step, chunk, flags);
}

void GOMP_critical_name_start(void** lock) {
  call_runtime(__func__, lock);
  __tsan_acquire(lock);
}

void GOMP_critical_name_end(void** lock) {
  __tsan_release(lock);
  call_runtime(__func__, lock);
}
}
// NOLINTEND(readability-identifier-naming)
