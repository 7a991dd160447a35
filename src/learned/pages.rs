//! Large zeroed arrays that take memory only where they are written.
#![allow(unsafe_code)]

use bytemuck::Zeroable;
use memmap2::MmapMut;
use std::ops::{Deref, DerefMut};
use std::{io, marker::PhantomData, slice};

/// Like a `Box<[T]>` whose items are never dropped, on huge pages where the system has them:
/// lookups all over a network would otherwise spend their time translating addresses.
pub struct Pages<T> {
    /// Owns the memory that `first` points to.
    _map: MmapMut,
    first: *mut T,
    len: usize,
    items: PhantomData<T>,
}

// SAFETY: it owns its items alone, as a box does.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: a shared reference to it gives only shared references to its items.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T: Zeroable> Pages<T> {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        let bytes = len.checked_mul(size_of::<T>());
        let mut map = MmapMut::map_anon(bytes.ok_or(io::ErrorKind::OutOfMemory)?)?;
        // Only advice: without huge pages, all is as right, and slower.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let first = map.as_mut_ptr().cast::<T>();
        assert!(first.is_aligned(), "a mapping starts at a page");
        Ok(Self {
            _map: map,
            first,
            len,
            items: PhantomData,
        })
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the mapping is aligned, holds `len` items and lives as long as `self`. It began
        // as zeros, which are a valid `T`.
        unsafe { slice::from_raw_parts(self.first, self.len) }
    }
}

impl<T> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`; and `&mut self` rules out any other reference.
        unsafe { slice::from_raw_parts_mut(self.first, self.len) }
    }
}
