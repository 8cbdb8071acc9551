// clang 14 includes this header, which CUDA 12 removed, and needs this one name from it.
__device__ void __nv_tex_surf_handler(const char* name, ...);
