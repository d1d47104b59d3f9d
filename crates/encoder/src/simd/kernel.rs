//! Chooses among the kernels that this processor has.

use super::*;

/// A kernel that this processor can run.
#[derive(Clone, Copy, Debug)]
pub struct Kernel(Instructions);

#[derive(Clone, Copy, Debug)]
enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx512Vnni,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    NeonDotProduct,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(all(target_feature = "simd128", any(test, feature = "relaxed-simd")))]
    Relaxed,
    #[cfg(target_feature = "simd128")]
    Simd128,
    #[cfg(any(test, not(target_feature = "simd128")))]
    Portable,
}

impl Kernel {
    /// The fastest comes first.
    #[inline(always)]
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx512Vnni, avx512::has_vnni()),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx512, avx512::is_available()),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx2, avx2::is_available()),
            #[cfg(target_arch = "aarch64")]
            (Instructions::NeonDotProduct, neon::has_dot_product()),
            #[cfg(target_arch = "aarch64")]
            (Instructions::Neon, true),
            #[cfg(all(target_feature = "simd128", any(test, feature = "relaxed-simd")))]
            (Instructions::Relaxed, true),
            #[cfg(target_feature = "simd128")]
            (Instructions::Simd128, true),
            #[cfg(any(test, not(target_feature = "simd128")))]
            (Instructions::Portable, true),
        ];
        all.into_iter().filter_map(|(instructions, is_available)| is_available.then_some(Self(instructions)))
    }

    pub fn fastest() -> Self {
        Self::available().next().expect("the last kernel runs anywhere")
    }

    pub fn run(self, job: impl Job) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: only `available` makes a kernel.
            Instructions::Avx512Vnni | Instructions::Avx512 => unsafe { avx512::run(job) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Instructions::Avx2 => unsafe { avx2::run(job) },
            #[cfg(target_arch = "aarch64")]
            Instructions::NeonDotProduct | Instructions::Neon => neon::run(job),
            #[cfg(all(target_feature = "simd128", any(test, feature = "relaxed-simd")))]
            Instructions::Relaxed => simd128::run(job),
            #[cfg(target_feature = "simd128")]
            Instructions::Simd128 => simd128::run(job),
            #[cfg(any(test, not(target_feature = "simd128")))]
            Instructions::Portable => portable::run(job),
        }
    }

    /// Multiplies bytes if the kernel can, and otherwise does as [`Self::run`].
    pub fn run_on_bytes(self, job: impl ByteJob) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: only `available` makes a kernel.
            Instructions::Avx512Vnni => unsafe { avx512::run_on_quads(job) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Instructions::Avx512 => unsafe { avx512::run_on_bytes(job) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Instructions::Avx2 => unsafe { avx2::run_on_bytes(job) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: as above.
            Instructions::NeonDotProduct => unsafe { neon::run_on_quads(job) },
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon => neon::run_on_bytes(job),
            #[cfg(all(target_feature = "simd128", any(test, feature = "relaxed-simd")))]
            Instructions::Relaxed => relaxed::run_on_bytes(job),
            #[cfg(target_feature = "simd128")]
            Instructions::Simd128 => simd128::run(job),
            #[cfg(any(test, not(target_feature = "simd128")))]
            Instructions::Portable => portable::run(job),
        }
    }
}
