#pragma once

// cuSPARSE marks its incomplete factorisation as deprecated, and offers nothing in its place.
#define DISABLE_CUSPARSE_DEPRECATED
#include "compute/cuda/libraries/cusparse.hpp"

namespace warplight::cuda {

/// cuSPARSE's incomplete factorisation and triangular solves. They take the handle of a Cusparse.
struct CusparseTriangular {
  explicit CusparseTriangular(Gpu&) {}

  Library library{"cuSPARSE", "cusparse", CUSPARSE_VER_MAJOR};
  WARPLIGHT_IMPORT(create_description, cusparseCreateMatDescr);
  WARPLIGHT_IMPORT(destroy_description, cusparseDestroyMatDescr);
  WARPLIGHT_IMPORT(create_ilu, cusparseCreateCsrilu02Info);
  WARPLIGHT_IMPORT(destroy_ilu, cusparseDestroyCsrilu02Info);
  WARPLIGHT_IMPORT(ilu_room, cusparseDcsrilu02_bufferSize);
  WARPLIGHT_IMPORT(ilu_analyse, cusparseDcsrilu02_analysis);
  WARPLIGHT_IMPORT(ilu, cusparseDcsrilu02);

  WARPLIGHT_IMPORT(set_attribute, cusparseSpMatSetAttribute);
  WARPLIGHT_IMPORT(set_vector, cusparseDnVecSetValues);
  WARPLIGHT_IMPORT(create_spsv, cusparseSpSV_createDescr);
  WARPLIGHT_IMPORT(destroy_spsv, cusparseSpSV_destroyDescr);
  WARPLIGHT_IMPORT(spsv_room, cusparseSpSV_bufferSize);
  WARPLIGHT_IMPORT(spsv_analyse, cusparseSpSV_analysis);
  WARPLIGHT_IMPORT(spsv, cusparseSpSV_solve);
};

}  // namespace warplight::cuda
