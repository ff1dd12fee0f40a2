//! Keeps what the client shows for each file in step with what is true.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;
use tower_lsp_server::ls_types::notification::PublishDiagnostics;
use tower_lsp_server::ls_types::{PublishDiagnosticsParams, Uri};

use super::Report;
use crate::lsp::Server;

#[derive(Default)]
pub struct Publisher {
    /// Open files, and closed ones that have diagnostics.
    records: Mutex<FxHashMap<PathBuf, Record>>,
    /// Taken before a check reads anything. Of two threads' reports, the later ticket's is truer.
    tickets: AtomicU64,
}

struct Record {
    ticket: u64,
    version: Option<i32>,
    fingerprint: u64,
    related: Vec<PathBuf>,
    /// The URI under which diagnostics were pushed, if there were any.
    pushed: Option<Uri>,
}

/// What a new report changed.
#[derive(Default)]
pub struct Change {
    /// A client that pulls has old diagnostics.
    pub needs_pull: bool,
    /// The files that the old and new diagnostics point at, whose own are likely to change too.
    pub related: Vec<PathBuf>,
}

impl Publisher {
    /// The files that are open or have diagnostics.
    pub fn flagged(&self) -> Vec<PathBuf> {
        self.records.lock().unwrap().keys().cloned().collect()
    }

    fn is_related_to_open_file(&self, path: &Path) -> bool {
        let records = self.records.lock().unwrap();
        records.values().any(|record| {
            record.version.is_some() && record.related.iter().any(|other| other == path)
        })
    }

    fn ticket(&self) -> u64 {
        self.tickets.fetch_add(1, Ordering::SeqCst)
    }
}

impl Server {
    /// Checks a file and tells the client, if there is news.
    pub(in crate::lsp) fn publish(&self, path: &Path) -> Change {
        let ticket = self.publisher.ticket();
        let report = self.shown_report(path).unwrap_or_default();
        self.record(path, ticket, report)
    }

    /// Checks a file for a client that asked.
    pub(super) fn pulled_report(&self, path: &Path) -> Option<Report> {
        let ticket = self.publisher.ticket();
        let report = self.report(path, |_| true)?;
        if report.version.is_some() {
            self.record(path, ticket, report.clone());
        }
        Some(report)
    }

    /// A closed file outside the workspace shows only its side of a clash with an open one.
    pub(super) fn shown_report(&self, path: &Path) -> Option<Report> {
        let is_open = |path: &Path| self.files.buffer(path, |_| ()).is_some();
        if is_open(path) || self.index.contains(path) {
            return self.report(path, |_| true);
        }
        self.publisher.is_related_to_open_file(path).then(|| {
            self.report(path, |finding| finding.related.iter().any(|other| is_open(&other.path)))
        })?
    }

    fn record(&self, path: &Path, ticket: u64, report: Report) -> Change {
        let fingerprint = report.fingerprint();
        let Report { version, diagnostics, related } = report;
        let is_pulled = self.terms().pulls_only || (self.terms().pulls && version.is_some());
        let is_blank = version.is_none() && diagnostics.is_empty();
        let push = |uri, diagnostics, version| {
            self.output.notify::<PublishDiagnostics>(PublishDiagnosticsParams {
                uri,
                diagnostics,
                version,
            });
        };

        let mut records = self.publisher.records.lock().unwrap();
        match records.get_mut(path) {
            Some(old) if old.ticket > ticket => return Change::default(),
            Some(old) if (old.version, old.fingerprint) == (version, fingerprint) => {
                old.ticket = ticket;
                return Change::default();
            }
            None if is_blank => return Change::default(),
            _ => {}
        }
        let (old_uri, old_related) =
            records.remove(path).map(|old| (old.pushed, old.related)).unwrap_or_default();
        let uri = (!is_pulled && !is_blank).then(|| self.uri(path));
        if let Some(old_uri) = old_uri.filter(|old_uri| uri.as_ref() != Some(old_uri)) {
            push(old_uri, Vec::new(), None);
        }
        let pushed = uri.clone().filter(|_| !diagnostics.is_empty());
        if let Some(uri) = uri {
            push(uri, diagnostics, version);
        }
        let change =
            Change { needs_pull: is_pulled, related: [old_related, related.clone()].concat() };
        if !is_blank {
            records.insert(path.into(), Record { ticket, version, fingerprint, related, pushed });
        }
        change
    }
}
