//! Keeps what the client shows for each file in step with what is true.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;
use skill_lsp_analysis::Finding;
use tower_lsp_server::ls_types::notification::PublishDiagnostics;
use tower_lsp_server::ls_types::{Diagnostic, PublishDiagnosticsParams, Uri};

use super::Report;
use crate::lsp::Server;
use crate::lsp::file::Patience;
use crate::lsp::indexer::Event;

#[derive(Default)]
pub struct Publisher {
    /// Open files, and closed ones that have diagnostics.
    records: Mutex<FxHashMap<PathBuf, Record>>,
    /// Taken before a check reads anything. Of two threads' reports, the later ticket's is truer.
    tickets: AtomicU64,
}

#[derive(Default)]
struct Record {
    ticket: u64,
    version: Option<i32>,
    fingerprint: u64,
    related: Vec<PathBuf>,
    /// The file was opened since, so the client expects a push even if nothing is new.
    is_owed: bool,
    /// The URI under which diagnostics were last pushed.
    pushed: Option<Box<str>>,
}

impl Publisher {
    /// The files that are open or have diagnostics.
    pub fn flagged(&self) -> Vec<PathBuf> {
        self.records.lock().unwrap().keys().cloned().collect()
    }

    /// The files that the diagnostics of open files point at.
    pub fn related_to_open_files(&self) -> Vec<PathBuf> {
        let records = self.records.lock().unwrap();
        let open = records.values().filter(|record| record.version.is_some());
        open.flat_map(|record| record.related.clone()).collect()
    }

    pub fn opened(&self, path: &Path) {
        if let Some(record) = self.records.lock().unwrap().get_mut(path) {
            record.is_owed = true;
        }
    }

    fn ticket(&self) -> u64 {
        self.tickets.fetch_add(1, Ordering::SeqCst)
    }
}

impl Server {
    /// Checks a file and pushes the news, if any. True if a client that pulls should now ask again.
    pub(in crate::lsp) fn publish(&self, path: &Path, patience: Patience) -> bool {
        let ticket = self.publisher.ticket();
        self.record(path, ticket, self.shown_report(path, patience).unwrap_or_default())
    }

    /// Checks a file for a client that asked.
    pub(super) fn pulled_report(&self, path: &Path, patience: Patience) -> Option<Report> {
        let ticket = self.publisher.ticket();
        let report = self.report(path, patience, |_| true)?;
        if report.version.is_some() {
            self.record(path, ticket, report.clone());
        }
        Some(report)
    }

    /// A closed file outside the workspace shows only its side of a clash with an open one.
    pub(super) fn shown_report(&self, path: &Path, patience: Patience) -> Option<Report> {
        if self.files.is_open(path) || self.index.contains(path) {
            return self.report(path, patience, |_| true);
        }
        let clashes =
            |finding: &Finding| finding.related.iter().any(|it| self.files.is_open(&it.path));
        self.publisher
            .related_to_open_files()
            .iter()
            .any(|related| related == path)
            .then(|| self.report(path, patience, clashes))?
    }

    fn record(&self, path: &Path, ticket: u64, report: Report) -> bool {
        let fingerprint = report.fingerprint();
        let Report { version, diagnostics, related } = report;
        let mut new =
            Record { ticket, version, fingerprint, related, is_owed: false, pushed: None };
        let is_blank = version.is_none() && diagnostics.is_empty();
        let is_pulled = self.terms().pulls_only || (self.terms().pulls && version.is_some());

        let mut records = self.publisher.records.lock().unwrap();
        match records.get_mut(path) {
            Some(old) if old.ticket > ticket => return false,
            Some(old)
                if !old.is_owed && (old.version, old.fingerprint) == (version, fingerprint) =>
            {
                old.ticket = ticket;
                return false;
            }
            None if is_blank => return false,
            _ => {}
        }
        let old = records.remove(path).unwrap_or_default();
        let uri = (!is_pulled && !is_blank).then(|| self.uri(path));
        let left =
            old.pushed.filter(|old_uri| uri.as_ref().is_none_or(|it| it.as_str() != &**old_uri));
        if let Some(old_uri) = left.and_then(|it| it.parse().ok()) {
            self.push(old_uri, Vec::new(), None);
        }
        if let Some(uri) = uri {
            new.pushed = Some(uri.as_str().into());
            self.push(uri, diagnostics, version);
        }
        if old.related != new.related || old.version.is_some() != version.is_some() {
            // The other side of a clash comes and goes with this one.
            self.index.send(Event::Stale([old.related, new.related.clone()].concat()));
        }
        if !is_blank {
            records.insert(path.into(), new);
        }
        is_pulled && old.fingerprint != fingerprint
    }

    fn push(&self, uri: Uri, diagnostics: Vec<Diagnostic>, version: Option<i32>) {
        self.output.notify::<PublishDiagnostics>(PublishDiagnosticsParams {
            uri,
            diagnostics,
            version,
        });
    }
}
