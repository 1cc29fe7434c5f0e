rowan_add_library(cuda SOURCES
  algebra.cu
  batch.cu
  bicgstab.cu
  bsr.cu
  cg.cu
  cholesky.cu
  context.cpp
  convert.cu
  coo.cu
  csr.cu
  dense.cu
  diagonal.cu
  drivers.cu
  executor.cu
  gemm.cu
  gmres.cu
  halo.cu
  hybrid.cu
  incomplete.cu
  jacobi.cu
  krylov.cu
  lu.cu
  multigrid.cu
  optimize.cu
  pattern.cu
  primitives.cu
  recorder.cpp
  recurrences.cu
  relaxation.cu
  sell.cu
  slices.cu
  spgemm.cu
  structure.cu
  substitution.cu
  survey.cu
  team.cu
  trace.cpp
)
target_link_libraries(rowan_cuda PUBLIC rowan::core PRIVATE CUDA::cudart_static)
target_compile_options(rowan_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>")
# The products take long enough alone. NVTX includes <windows.h>, with its macros.
# The executor must not see how tables are made.
rowan_unite(rowan_cuda "^(batch|bsr|csr|executor|multigrid|optimize|pattern|sell|spgemm|team)|\\.cpp$")
if(ROWAN_HAVE_CUDA_VENDOR)
  target_sources(rowan_cuda PRIVATE cusparse_spmv.cpp)
  target_link_libraries(rowan_cuda PRIVATE CUDA::cusparse)
  target_sources(rowan_cuda PRIVATE cublas.cpp)
  rowan_load_on_use(rowan_cuda cublas.cpp CUBLAS CUDA::cublas "${CUDA_cublas_LIBRARY}")
  target_compile_definitions(rowan_cuda PRIVATE ROWAN_HAVE_CUDA_VENDOR)
endif()
