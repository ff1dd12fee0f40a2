//! Which exit statuses abort an invocation.

pub(super) fn aborts(_command: &str, status: i32) -> bool {
    status != 0 // PENDING
}
