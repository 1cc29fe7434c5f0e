// 16-bit floating-point types for storing a matrix's values. Arithmetic on them happens in float.
#pragma once

#include <cstdint>
#include <cstring>

#include "rowan/export.hpp"

namespace rowan {
namespace detail {

/// An IEEE 754 binary number of 16 bits, of which `Fraction` follow the point.
template <int Fraction>
class ROWAN_VISIBLE Float16 {
 public:
  Float16() = default;

  /// The nearest value, with ties to even. Beyond the largest, that is an infinity.
  ROWAN_HD explicit Float16(double value) : bits_(rounded(value)) {}

  ROWAN_HD static Float16 from_bits(std::uint16_t bits) {
    Float16 value;
    value.bits_ = bits;
    return value;
  }

  ROWAN_HD std::uint16_t bits() const { return bits_; }

  /// Exact.
  ROWAN_HD operator float() const {
    if constexpr (Fraction == 7) {
      return as<float>(std::uint32_t{bits_} << 16U);
    } else {
#if defined(__CUDA_ARCH__)
      float value;
      asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits_));
      return value;
#else
      // No step makes a subnormal float, which a program may have set the processor to flush.
      const std::uint32_t sign = (bits_ & 0x8000U) << 16U;
      const std::uint32_t rest = bits_ & 0x7fffU;
      if (rest < 0x400U) {
        return as<float>(sign | as<std::uint32_t>(static_cast<float>(rest) * 0x1p-24F));
      }
      return as<float>(sign | ((rest << 13U) + ((rest < infinity ? 112U : 224U) << 23U)));
#endif
    }
  }

 private:
  static constexpr int bias = (1 << (14 - Fraction)) - 1;
  static constexpr std::uint32_t infinity = 0x7fffU >> Fraction << Fraction;

  template <class To, class From>
  ROWAN_HD static To as(From from) {
    To to;
    std::memcpy(&to, &from, sizeof(To));
    return to;
  }

  // Straight from the double: by way of a float, a value could be rounded twice.
  ROWAN_HD static std::uint16_t rounded(double value) {
    constexpr std::uint64_t one = 1;
    const auto word = as<std::uint64_t>(value);
    const std::uint64_t fraction = word & ((one << 52U) - 1);
    const int exponent = static_cast<int>((word >> 52U) & 0x7ffU) - 1023;
    std::uint64_t result = 0;
    if (exponent > bias) {
      const bool is_nan = exponent == 1024 && fraction != 0;
      result = infinity | (is_nan ? one << (Fraction - 1) : 0);
    } else if (exponent >= -bias - Fraction) {
      const bool is_subnormal = exponent < 1 - bias;
      const int shift = 52 - Fraction + (is_subnormal ? 1 - bias - exponent : 0);
      const std::uint64_t digits = fraction | (one << 52U);
      const std::uint64_t odd = (digits >> shift) & 1U;
      // The leading digit adds 1 to the exponent, as does a carry out of the fraction.
      result = ((digits + (one << (shift - 1)) - 1 + odd) >> shift) +
               (static_cast<std::uint64_t>(is_subnormal ? 0 : exponent + bias - 1) << Fraction);
    }
    return static_cast<std::uint16_t>(result | ((word >> 48U) & 0x8000U));
  }

  std::uint16_t bits_;
};

}  // namespace detail

/// IEEE binary16: 11 significant bits, and magnitudes up to 65,504. Laid out as CUDA's `__half`.
using half = detail::Float16<10>;

/// The upper half of a float: 8 significant bits, and float's range. Laid out as `__nv_bfloat16`.
using bfloat16 = detail::Float16<7>;

}  // namespace rowan
