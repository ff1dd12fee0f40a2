//! Tables that are words between spaces.

/// The stretches of `length` bytes that start with `initial` and lie between spaces or the ends.
pub(crate) fn entries_like(table: &str, initial: u8, length: usize) -> impl Iterator<Item = &[u8]> {
    let table = table.as_bytes();
    memchr::memchr_iter(initial, table)
        .filter(move |&at| at == 0 || table[at - 1] == b' ')
        .filter(move |&at| table.get(at + length).is_none_or(|&byte| byte == b' '))
        .filter_map(move |at| table.get(at..at + length))
}
