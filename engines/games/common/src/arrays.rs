//! Short arrays in hot code.

/// As [`std::array::from_fn`], for `N` above 0. That one is slow to compile, and is inlined only
/// within one codegen unit.
#[inline(always)]
pub fn from_fn<T: Copy, const N: usize>(mut item: impl FnMut(usize) -> T) -> [T; N] {
    let (mut array, mut index) = ([item(0); N], 1);
    while index < N {
        array[index] = item(index);
        index += 1;
    }
    array
}
