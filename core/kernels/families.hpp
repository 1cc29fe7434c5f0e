// Every family of kernels. A backend's factory installs them all.
#pragma once

#include "core/kernels/list.hpp"

namespace rowan::detail {

struct DenseKernels;
struct CsrKernels;
struct JacobiKernels;
struct KrylovKernels;
struct CgKernels;
struct BicgstabKernels;
struct GmresKernels;
struct PrimitiveKernels;
struct ConvertKernels;
struct SellKernels;
struct SliceKernels;
struct HybridKernels;
struct StructureKernels;
struct AlgebraKernels;
struct CooKernels;
struct DiagonalKernels;
struct GemmKernels;
struct SpgemmKernels;
struct BsrKernels;
struct PatternKernels;
struct OptimizeKernels;
struct BandKernels;
struct JaggedKernels;
struct TileKernels;
struct BundleKernels;

using BasicFamilies =
    List<DenseKernels, CsrKernels, JacobiKernels, KrylovKernels, CgKernels, BicgstabKernels,
         GmresKernels, PrimitiveKernels, ConvertKernels, SellKernels, SliceKernels, HybridKernels,
         StructureKernels, AlgebraKernels, CooKernels, DiagonalKernels, GemmKernels, SpgemmKernels,
         BsrKernels, PatternKernels, OptimizeKernels, BandKernels, JaggedKernels>;

// Methods that need nothing but products and sweeps.
struct FcgKernels;
struct PipelinedCgKernels;
struct MinresKernels;
struct CgsKernels;
struct IdrKernels;
struct GcrKernels;
using RecurrenceFamilies =
    List<FcgKernels, PipelinedCgKernels, MinresKernels, CgsKernels, IdrKernels, GcrKernels>;

// Methods that need an adjoint, a spectrum or a null space.
struct PolynomialKernels;
struct BicgKernels;
struct LsmrKernels;
struct PrecisionKernels;
struct NullSpaceKernels;
using DriverFamilies =
    List<PolynomialKernels, BicgKernels, LsmrKernels, PrecisionKernels, NullSpaceKernels>;

// Block Jacobi, Gauss-Seidel and approximate inverses.
struct BlockJacobiKernels;
struct GaussSeidelKernels;
struct IsaiKernels;
using RelaxationFamilies = List<BlockJacobiKernels, GaussSeidelKernels, IsaiKernels>;

// Incomplete factors and substitution.
struct SubstitutionKernels;
struct IncompleteKernels;
using FactorFamilies = List<SubstitutionKernels, IncompleteKernels>;

// Supernodal Cholesky.
struct CholeskyKernels;
using CholeskyFamilies = List<CholeskyKernels>;

// LU.
struct LuKernels;
using LuFamilies = List<LuKernels>;

// Algebraic multigrid.
struct CoarseningKernels;
struct StrengthKernels;
struct InterpolationKernels;
struct MultigridKernels;
using AmgFamilies =
    List<CoarseningKernels, StrengthKernels, InterpolationKernels, MultigridKernels>;

// What `Auto` looks at.
struct SurveyKernels;
using ChoiceFamilies = List<SurveyKernels>;

// Many small systems, and a rank's part of a large one.
struct BatchKernels;
struct HaloKernels;
using ScaleFamilies = List<BatchKernels, HaloKernels>;

using Families =
    Join<BasicFamilies, RecurrenceFamilies, DriverFamilies, RelaxationFamilies, FactorFamilies,
         CholeskyFamilies, LuFamilies, AmgFamilies, ChoiceFamilies, ScaleFamilies>;

/// With those that only a backend on the host can have.
using HostFamilies = Join<Families, List<TileKernels, BundleKernels>>;

}  // namespace rowan::detail
