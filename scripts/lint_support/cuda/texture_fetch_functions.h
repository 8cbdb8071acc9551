// clang 14 includes this header, which CUDA 12 removed. It stands in for the names that clang lacks.
template <class... Arguments>
__device__ void __nv_tex_surf_handler(const char* name, Arguments...);
template <class T>
__device__ T __ldcg(const T* address);
template <class T>
__device__ void __stcs(T* address, T value);
