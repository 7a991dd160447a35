//! Hints that start loading an item into the cache. An index past the end is harmless.

/// For an item that is about to be read.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    hints::read(items.as_ptr().wrapping_add(index).cast());
}

/// The same for an item that takes two cache lines.
#[inline(always)]
pub fn prefetch_pair<T>(items: &[T], index: usize) {
    let first: *const i8 = items.as_ptr().wrapping_add(index).cast();
    hints::read(first);
    hints::read(first.wrapping_add(size_of::<T>() / 2));
}

/// For an item that is about to change, which also takes it from other cores' caches.
#[inline(always)]
pub fn prefetch_for_writing<T>(items: &[T], index: usize) {
    hints::write(items.as_ptr().wrapping_add(index).cast());
}

#[cfg(target_arch = "x86_64")]
mod hints {
    use std::arch::asm;
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    #[inline(always)]
    pub fn read(address: *const i8) {
        // SAFETY: every x86-64 processor has SSE, and a prefetch never faults or changes memory.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
    }

    #[inline(always)]
    pub fn write(address: *const i8) {
        // SAFETY: a prefetch never faults or changes memory, and the few x86-64 processors without
        // this one skip it.
        unsafe {
            asm!("prefetchw [{}]", in(reg) address, options(readonly, nostack, preserves_flags))
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod hints {
    use std::arch::asm;

    #[inline(always)]
    pub fn read(address: *const i8) {
        // SAFETY: every aarch64 processor has `prfm`, which never faults or changes memory.
        unsafe {
            asm!(
                "prfm pldl1keep, [{}]",
                in(reg) address,
                options(readonly, nostack, preserves_flags),
            );
        }
    }

    #[inline(always)]
    pub fn write(address: *const i8) {
        // SAFETY: every aarch64 processor has `prfm`, which never faults or changes memory.
        unsafe {
            asm!(
                "prfm pstl1keep, [{}]",
                in(reg) address,
                options(readonly, nostack, preserves_flags),
            );
        }
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod hints {
    pub fn read(_: *const i8) {}

    pub fn write(_: *const i8) {}
}
