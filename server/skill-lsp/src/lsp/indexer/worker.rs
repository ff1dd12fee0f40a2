//! The indexer's loop. New events always come before the rest of a sweep over closed files.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use skill_lsp_analysis::Impact;
use skill_lsp_analysis::place::{Scope, Session};
use tokio::sync::{oneshot, watch};

use super::changes::Changes;
use super::finder::{self, Found};
use super::watcher::Watcher;
use super::{Event, Stage, batch};
use crate::lsp::Server;
use crate::lsp::file::Patience;
use crate::lsp::observed::Difference;

/// How many more paths may be on record than a sweep needs. Typing a link adds one for each letter.
const SPARE_RECORDS: usize = 4_000;
/// File times are this coarse on some file systems.
const CLOCK_SLACK: Duration = Duration::from_secs(2);

pub struct Worker {
    server: Server,
    /// Made after the first pause, so that it does not compete with the first answer.
    watcher: Option<Watcher>,
    walk: Walk,
    /// Files to check: first those that have probably changed, then those that may have.
    urgent: BTreeSet<PathBuf>,
    sweep: Vec<PathBuf>,
    /// A client that pulls has old diagnostics.
    needs_pull: bool,
    waiting: Vec<(Stage, oneshot::Sender<()>)>,
    progress: Option<watch::Sender<u32>>,
    /// How many paths the last sweep left on record.
    records: Option<usize>,
    next_poll: Instant,
    remarks: BTreeSet<String>,
}

#[derive(Default)]
struct Walk {
    is_running: bool,
    is_due: bool,
    /// How long the last one took.
    took: Duration,
}

/// What a batch of events calls for.
#[derive(Default)]
struct Agenda {
    changes: Changes,
    impact: Option<Impact>,
    wanted: Vec<Session>,
}

impl Worker {
    pub fn new(server: Server) -> Self {
        Self {
            server,
            watcher: None,
            walk: Walk::default(),
            urgent: BTreeSet::new(),
            sweep: Vec::new(),
            needs_pull: false,
            waiting: Vec::new(),
            progress: None,
            records: None,
            next_poll: Instant::now(),
            remarks: BTreeSet::new(),
        }
    }

    pub fn run(mut self, inbox: &Receiver<Event>) -> ! {
        loop {
            // The hook has logged it, and whatever caused it is off the queue.
            _ = catch_unwind(AssertUnwindSafe(|| self.step(inbox)));
        }
    }

    fn step(&mut self, inbox: &Receiver<Event>) {
        if let Ok(event) = inbox.try_recv() {
            self.take_in(batch::gather(event, inbox));
        }
        if let Some(path) = self.urgent.pop_first().or_else(|| self.sweep.pop()) {
            self.needs_pull |= self.server.publish(&path, Patience::ForIndex);
            self.report(if self.urgent.is_empty() && self.sweep.is_empty() {
                Stage::Checked
            } else {
                Stage::Walked
            });
        } else if self.server.files.disk.has_fresh() {
            self.take_in(Vec::new());
        } else if !self.shed_records() {
            self.report(Stage::Checked);
            let events = self.wait(inbox);
            self.take_in(events);
        }
    }

    fn wait(&mut self, inbox: &Receiver<Event>) -> Vec<Event> {
        let polls = self.watcher.as_ref().is_some_and(|watcher| watcher.falls_short);
        let timeout = if polls {
            self.next_poll.saturating_duration_since(Instant::now())
        } else {
            Duration::MAX
        };
        inbox
            .recv_timeout(timeout)
            .map_or_else(|_| vec![Event::Overflowed], |event| batch::gather(event, inbox))
    }

    fn take_in(&mut self, events: Vec<Event>) {
        let server = self.server.clone();
        let mut agenda = Agenda::default();
        let mut touched = BTreeSet::new();
        for event in events {
            match event {
                Event::Reconfigured => {
                    (agenda.impact, self.walk.is_due) = (Some(Impact::Findings), true);
                    self.progress = self.progress.take().or_else(|| server.show_progress());
                }
                Event::OpenedOrClosed(path) => {
                    agenda.changes.verify(&server, [path.clone()]);
                    self.urgent.insert(path);
                }
                Event::Edited(impact) => agenda.impact = agenda.impact.max(Some(impact)),
                Event::Rewritten(path) => agenda.changes.add(path, Difference::Contents),
                Event::Appeared(path) => agenda.changes.add(path, Difference::Existence),
                Event::Touched(path, touch) => _ = touched.insert((path, touch)),
                Event::Overflowed => self.look_at_everything(&mut agenda.changes),
                Event::Found(found) => self.adopt(found),
                Event::Wanted(sessions) => agenda.wanted.extend(sessions),
                Event::Stale(paths) => self.urgent.extend(paths),
                Event::Awaited(stage, done) => self.waiting.push((stage, done)),
            }
        }
        agenda.changes.investigate(&server, self.watcher(), touched);
        // Not during a sweep, which would have to pause for it after each event.
        if self.sweep.is_empty() {
            agenda.changes.secure(&server, self.watcher());
        }
        agenda.impact = agenda.impact.max(agenda.changes.commit(&server));
        self.walk.is_due |= agenda.changes.needs_walk;
        if self.walk.is_due && !self.walk.is_running {
            // A tree that keeps changing is walked half of the time at most.
            finder::start(&server, self.walk.took);
            (self.walk.is_running, self.walk.is_due) = (true, false);
        }
        self.act_on(&agenda);
    }

    fn watcher(&mut self) -> &mut Watcher {
        self.watcher.get_or_insert_with(|| {
            if let Err(error) = self.server.write_rule_pages() {
                self.server
                    .log(format!("Cannot write the rules' pages to the cache folder: {error}"));
            }
            Watcher::new(self.server.clone())
        })
    }

    fn look_at_everything(&mut self, changes: &mut Changes) {
        let started = Instant::now();
        if !self.watcher().falls_short {
            self.watcher().renew_below(Path::new(""));
        }
        changes.verify(&self.server, self.server.files.disk.below(Path::new("")));
        self.walk.is_due = true;
        // Polling takes a twentieth of the time at most.
        let cost = started.elapsed() + self.walk.took;
        self.next_poll = Instant::now() + Duration::from_secs(1).max(cost * 20);
    }

    fn adopt(&mut self, found: Found) {
        (self.walk.is_running, self.walk.took) = (false, found.took);
        let roots = self.server.folders();
        // A workspace folder may not exist yet.
        roots.iter().for_each(|root| _ = self.server.files.disk.kind(root));
        let changed_unwatched = |folder: &&Path| {
            let modified = folder.metadata().and_then(|metadata| metadata.modified());
            modified.is_ok_and(|time| time + CLOCK_SLACK > found.started)
        };
        self.walk.is_due |= self
            .watcher()
            .watch(found.folders.iter().map(PathBuf::as_path))
            .iter()
            .any(changed_unwatched);
        for remark in found.remarks.into_iter().filter(|remark| self.remarks.insert(remark.clone()))
        {
            self.server.log(remark);
        }
        let mut files = self.server.index.files.write().unwrap();
        let before = self.sweep.len();
        self.sweep.extend(files.symmetric_difference(&found.files).cloned());
        *files = found.files;
        drop(files);
        if self.sweep.len() > before {
            self.records = None;
            self.server.announce_project_change();
        }
    }

    fn act_on(&mut self, agenda: &Agenda) {
        let server = self.server.clone();
        let has_new_projects = self.update_projects();
        if agenda.impact.is_none() && agenda.wanted.is_empty() && !has_new_projects {
            return;
        }
        let impact = agenda.impact.max(self.renew_open_files(&agenda.wanted));
        self.urgent.extend(agenda.changes.paths().map(PathBuf::from));
        self.urgent.extend(server.publisher.related_to_open_files());
        if impact == Some(Impact::Findings) {
            let mut files = server.index.files.read().unwrap().clone();
            files.extend(server.publisher.flagged());
            self.sweep = files.into_iter().rev().collect();
        }
        if impact >= Some(Impact::Listing) {
            server.announce_project_change();
        }
        server.refresh_decorations();
    }

    /// True if they changed.
    fn update_projects(&self) -> bool {
        let workspace = &self.server.workspace;
        let places =
            self.server.files.open_paths().into_iter().filter_map(|path| workspace.place(&path));
        let open =
            places.filter(|place| place.scope == Scope::Project).map(|place| place.session.cwd);
        let projects: BTreeSet<_> =
            self.server.folders().into_iter().map(Arc::from).chain(open).collect();
        let are_new = !projects.iter().eq(&workspace.projects());
        workspace.set_projects(projects.into_iter().collect());
        are_new
    }

    /// Builds their catalogs and checks them. Says how far any edit reaches that was missed.
    fn renew_open_files(&mut self, wanted: &[Session]) -> Option<Impact> {
        let (server, open) = (&self.server, self.server.files.open_paths());
        let sessions = open.iter().filter_map(|path| Some(server.workspace.place(path)?.session));
        sessions
            .chain(wanted.iter().cloned())
            .for_each(|session| _ = server.workspace.catalog(&session));
        // A catalog may have read a buffer just before a keystroke that found no summary to renew.
        let missed = open
            .iter()
            .filter(|path| server.is_summarized(path))
            .filter_map(|path| server.summarize_buffer(path));
        let missed = missed.max();
        for path in &open {
            self.needs_pull |= server.publish(path, Patience::ForIndex);
        }
        if std::mem::take(&mut self.needs_pull) {
            server.refresh_diagnostics();
        }
        missed
    }

    /// Starts afresh when too many missing files are on record. True if it did.
    fn shed_records(&mut self) -> bool {
        let disk = &self.server.files.disk;
        let usual = *self.records.get_or_insert(disk.len());
        let is_bloated = disk.len() > usual + usual / 4 + SPARE_RECORDS;
        if is_bloated {
            disk.forget_missing();
            self.server.workspace.changed(&[]);
            self.records = None;
            self.act_on(&Agenda { impact: Some(Impact::Findings), ..Agenda::default() });
        }
        is_bloated
    }

    /// Tells those who wait how far the checks have come.
    fn report(&mut self, checks: Stage) {
        let stage = if self.walk.is_running { Stage::Walking } else { checks };
        for (_, done) in self.waiting.extract_if(.., |(awaited, _)| *awaited <= stage) {
            _ = done.send(());
        }
        if checks == Stage::Checked && std::mem::take(&mut self.needs_pull) {
            self.server.refresh_diagnostics();
        }
        if stage == Stage::Checked {
            self.progress = None;
        } else if let Some(progress) = &self.progress {
            let total = self.server.index.files.read().unwrap().len().max(1);
            let percentage = (total.saturating_sub(self.sweep.len()) * 20 / total * 5) as u32;
            if stage == Stage::Walked && percentage > *progress.borrow() {
                progress.send_replace(percentage);
            }
        }
    }
}
