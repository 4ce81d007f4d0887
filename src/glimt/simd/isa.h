#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace glimt {

/// The instruction sets that kernels are compiled for, oldest first. All give the same bits.
enum class Isa : uint8_t { Portable, Sse4, Avx2, Avx512 };

inline constexpr std::array every_isa{Isa::Portable, Isa::Sse4, Isa::Avx2, Isa::Avx512};

/// As `--isa` spells it.
[[nodiscard]] std::string_view name_of(Isa isa);

/// Whether this CPU runs it.
[[nodiscard]] bool is_supported(Isa isa);

[[nodiscard]] Isa best_isa();

/// While it lives, this thread treats denormal numbers as zero: they are slow, and the bits must not depend on the
/// mode that a host program left. The host's mode is restored afterwards.
class FlushDenormals {
  public:
    FlushDenormals();
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;
    ~FlushDenormals();

  private:
    uint64_t saved_mode_;
};

}  // namespace glimt
