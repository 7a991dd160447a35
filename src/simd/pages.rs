//! Large zeroed arrays that take memory only where they are written.

use bytemuck::Zeroable;
use std::io;
use std::ops::{Deref, DerefMut};

/// Like a `Box<[T]>` whose items may never be dropped.
pub struct Pages<T>(Memory<T>);

impl<T: Zeroable> Pages<T> {
    /// On huge pages, where the system has them: lookups all over a large array would otherwise
    /// spend their time translating addresses.
    pub fn zeroed(len: usize) -> io::Result<Self> {
        let pages = Self::zeroed_on_small_pages(len)?;
        // Only advice: without huge pages, all is as right, and slower.
        #[cfg(target_os = "linux")]
        let _ = pages.0.map.advise(memmap2::Advice::HugePage);
        Ok(pages)
    }

    /// For an array of which little may be used, since a huge page takes megabytes at once.
    pub fn zeroed_on_small_pages(len: usize) -> io::Result<Self> {
        allocate(len).map(Self)
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// WebAssembly cannot map memory.
#[cfg(target_family = "wasm")]
type Memory<T> = Box<[T]>;

#[cfg(target_family = "wasm")]
fn allocate<T: Zeroable>(len: usize) -> io::Result<Memory<T>> {
    bytemuck::try_zeroed_slice_box(len).map_err(|()| io::ErrorKind::OutOfMemory.into())
}

#[cfg(not(target_family = "wasm"))]
use mapped::{Memory, allocate};

#[cfg(not(target_family = "wasm"))]
mod mapped {
    use super::{Deref, DerefMut, Zeroable, io};
    use memmap2::MmapMut;
    use std::{marker::PhantomData, slice};

    pub struct Memory<T> {
        /// Owns the memory that `first` points to.
        #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
        pub map: MmapMut,
        first: *mut T,
        len: usize,
        items: PhantomData<T>,
    }

    // SAFETY: it owns its items alone, as a box does.
    unsafe impl<T: Send> Send for Memory<T> {}
    // SAFETY: a shared reference to it gives only shared references to its items.
    unsafe impl<T: Sync> Sync for Memory<T> {}

    pub fn allocate<T: Zeroable>(len: usize) -> io::Result<Memory<T>> {
        let bytes = len.checked_mul(size_of::<T>());
        let mut map = MmapMut::map_anon(bytes.ok_or(io::ErrorKind::OutOfMemory)?)?;
        let first = map.as_mut_ptr().cast::<T>();
        assert!(first.is_aligned(), "a mapping starts at a page");
        Ok(Memory {
            map,
            first,
            len,
            items: PhantomData,
        })
    }

    impl<T> Deref for Memory<T> {
        type Target = [T];

        #[inline(always)]
        fn deref(&self) -> &[T] {
            // SAFETY: the mapping is aligned, holds `len` items and lives as long as `self`. It
            // began as zeros, which are a valid `T`.
            unsafe { slice::from_raw_parts(self.first, self.len) }
        }
    }

    impl<T> DerefMut for Memory<T> {
        #[inline(always)]
        fn deref_mut(&mut self) -> &mut [T] {
            // SAFETY: as in `deref`; and `&mut self` rules out any other reference.
            unsafe { slice::from_raw_parts_mut(self.first, self.len) }
        }
    }
}
