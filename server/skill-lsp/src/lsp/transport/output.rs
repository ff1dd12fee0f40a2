//! Messages to the client, from any thread.
//!
//! The sender writes for itself while the client keeps up. Otherwise a thread takes over, so that
//! a client that writes a long burst before it reads cannot deadlock the session.

use std::fs::File;
use std::io::{self, Write};
use std::sync::{Arc, Condvar, Mutex, Once};
use std::time::Duration;

use serde::Serialize;
use tower_lsp_server::ls_types::notification::Notification;

use super::spelling::Spellings;

/// Past this, senders wait for the client.
const MAX_BACKLOG_BYTES: usize = 8 << 20;
/// What a pipe that calls itself writable takes without blocking.
const PIECE_BYTES: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };

pub struct Output {
    file: File,
    backlog: Mutex<Backlog>,
    backlog_changed: Condvar,
    writer: Once,
    pub(super) spellings: Spellings,
}

#[derive(Default)]
struct Backlog {
    bytes: Vec<u8>,
    /// Whether the writer thread has the file.
    active: bool,
}

impl Output {
    pub fn new(file: File) -> Arc<Self> {
        Arc::new(Self {
            file,
            backlog: Mutex::default(),
            backlog_changed: Condvar::new(),
            writer: Once::new(),
            spellings: Spellings::default(),
        })
    }

    /// Standard output, without the line buffering that would split each message in two.
    pub fn stdout() -> io::Result<Arc<Self>> {
        #[cfg(unix)]
        let stdout = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
        #[cfg(windows)]
        let stdout =
            std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
        Ok(Self::new(stdout.into()))
    }

    pub fn notify<N: Notification>(self: &Arc<Self>, params: N::Params) {
        #[derive(Serialize)]
        struct Envelope<P> {
            jsonrpc: &'static str,
            method: &'static str,
            #[serde(skip_serializing_if = "Option::is_none")]
            params: Option<P>,
        }
        // JSON-RPC does not allow the `null` that `()` would become.
        let params = (size_of::<N::Params>() > 0).then_some(params);
        self.send(&Envelope { jsonrpc: "2.0", method: N::METHOD, params });
    }

    pub(super) fn send(self: &Arc<Self>, message: &impl Serialize) {
        let body =
            self.spellings.restore(serde_json::to_string(message).expect("messages are JSON"));
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let mut rest = frame.as_bytes();

        let is_full = |backlog: &mut Backlog| backlog.bytes.len() > MAX_BACKLOG_BYTES;
        let mut backlog =
            self.backlog_changed.wait_while(self.backlog.lock().unwrap(), is_full).unwrap();
        while !rest.is_empty() && !backlog.active && is_writable(&self.file) {
            let piece;
            (piece, rest) = rest.split_at(rest.len().min(PIECE_BYTES));
            self.write(piece);
        }
        if !rest.is_empty() {
            backlog.bytes.extend_from_slice(rest);
            backlog.active = true;
            self.backlog_changed.notify_all();
            self.writer.call_once(|| {
                let output = self.clone();
                std::thread::spawn(move || output.write_backlog());
            });
        }
    }

    /// Gives the client a moment to take the last messages.
    pub(super) fn finish(&self) {
        let (backlog, patience) = (self.backlog.lock().unwrap(), Duration::from_secs(1));
        drop(self.backlog_changed.wait_timeout_while(backlog, patience, |backlog| backlog.active));
    }

    fn write_backlog(&self) -> ! {
        loop {
            let mut backlog = self.backlog.lock().unwrap();
            while backlog.bytes.is_empty() {
                backlog.active = false;
                self.backlog_changed.notify_all();
                backlog = self.backlog_changed.wait(backlog).unwrap();
            }
            let bytes = std::mem::take(&mut backlog.bytes);
            drop(backlog);
            self.backlog_changed.notify_all();
            self.write(&bytes);
        }
    }

    fn write(&self, bytes: &[u8]) {
        if (&self.file).write_all(bytes).is_err() {
            // The client is gone.
            std::process::exit(1);
        }
    }
}

#[cfg(unix)]
fn is_writable(file: &File) -> bool {
    use std::os::fd::AsRawFd;
    let mut request = libc::pollfd { fd: file.as_raw_fd(), events: libc::POLLOUT, revents: 0 };
    // SAFETY: the pointer is to one valid `pollfd`.
    unsafe { libc::poll(&mut request, 1, 0) == 1 }
}

#[cfg(not(unix))]
fn is_writable(_: &File) -> bool {
    false
}
