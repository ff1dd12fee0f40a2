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
use super::finder::Finder;
use super::watcher::Watcher;
use super::{Event, Stage, Touch, batch};
use crate::lsp::Server;
use crate::lsp::file::Patience;
use crate::lsp::observed::Difference;

/// How many more paths may be on record than a sweep needs. Typing a link adds one for each letter.
const SPARE_RECORDS: usize = 4_000;

pub fn run(server: Server, inbox: &Receiver<Event>) -> ! {
    // The first pause comes first, so that nothing here competes with the first diagnostics.
    let mut events = batch::gather(Event::Reconfigured, inbox);
    if let Err(error) = server.write_rule_pages() {
        server.log(format!("Cannot write the rules' pages to the cache folder: {error}"));
    }
    let mut worker = Worker::new(server);
    loop {
        // The hook has logged a panic, and whatever caused it is off the queue.
        _ = catch_unwind(AssertUnwindSafe(|| worker.take_in(events)));
        events = catch_unwind(AssertUnwindSafe(|| worker.work(inbox))).unwrap_or_default();
    }
}

struct Worker {
    server: Server,
    watcher: Watcher,
    finder: Finder,
    /// Files to check: first those that have probably changed, then those that may have.
    urgent: BTreeSet<PathBuf>,
    sweep: Vec<PathBuf>,
    /// A client that pulls has old diagnostics.
    needs_pull: bool,
    waiting: Vec<(Stage, oneshot::Sender<()>)>,
    progress: Option<watch::Sender<u32>>,
    /// How many paths were on record after the last sweep over new files.
    records: Option<usize>,
    next_poll: Instant,
}

/// What a batch of events calls for.
#[derive(Default)]
struct Agenda {
    touched: BTreeSet<(PathBuf, Touch)>,
    changes: Changes,
    impact: Option<Impact>,
    wanted: Vec<Session>,
}

impl Worker {
    fn new(server: Server) -> Self {
        Self {
            watcher: Watcher::new(server.clone()),
            server,
            finder: Finder::default(),
            urgent: BTreeSet::new(),
            sweep: Vec::new(),
            needs_pull: false,
            waiting: Vec::new(),
            progress: None,
            records: None,
            next_poll: Instant::now(),
        }
    }

    /// Checks files, and then rests, until there are events.
    fn work(&mut self, inbox: &Receiver<Event>) -> Vec<Event> {
        while let Some(path) = self.urgent.pop_first().or_else(|| self.sweep.pop()) {
            self.needs_pull |= self.server.publish(&path, Patience::ForIndex);
            if self.urgent.is_empty() {
                self.report(Stage::Walked);
            }
            if let Ok(event) = inbox.try_recv() {
                return batch::gather(event, inbox);
            }
        }
        if self.shed_records() {
            return vec![Event::Edited(Impact::Findings)];
        }
        if self.server.files.disk.has_fresh() {
            return Vec::new();
        }
        self.report(Stage::Checked);
        let until_poll = self.next_poll.saturating_duration_since(Instant::now());
        let timeout = if self.watcher.falls_short { until_poll } else { Duration::MAX };
        inbox.recv_timeout(timeout).map_or(vec![Event::Blind], |event| batch::gather(event, inbox))
    }

    fn take_in(&mut self, events: Vec<Event>) {
        let mut agenda = Agenda::default();
        events.into_iter().for_each(|event| self.note(event, &mut agenda));
        let Agenda { touched, mut changes, impact, wanted } = agenda;
        touched.iter().for_each(|(path, _)| self.finder.consider(&self.server, path));
        changes.investigate(&self.server, &mut self.watcher, touched);
        changes.secure(&self.server, &mut self.watcher);
        let impact = impact.max(changes.commit(&self.server));
        self.urgent.extend(changes.paths().map(PathBuf::from));
        self.finder.is_due |= changes.alter_the_tree(&self.server);
        self.finder.start_if_due(&self.server);
        if self.update_projects() || impact.is_some() || !wanted.is_empty() {
            let missed = self.renew_open_files(&wanted);
            self.spread(impact.max(missed));
        }
    }

    fn note(&mut self, event: Event, agenda: &mut Agenda) {
        match event {
            Event::Reconfigured => {
                (agenda.impact, self.finder.is_due) = (Some(Impact::Findings), true);
                self.progress = self.progress.take().or_else(|| self.server.show_progress());
            }
            Event::OpenedOrClosed(path) => {
                agenda.changes.verify(&self.server, [path.clone()]);
                self.urgent.insert(path);
            }
            Event::Edited(impact) => agenda.impact = agenda.impact.max(Some(impact)),
            Event::Rewritten(path) => agenda.changes.add(path, Difference::Contents),
            Event::Appeared(path) => agenda.changes.add(path, Difference::Existence),
            Event::Touched(path, touch) => _ = agenda.touched.insert((path, touch)),
            Event::Blind => self.look_at_everything(&mut agenda.changes),
            Event::Found(found) => {
                let changed = self.finder.finish(&self.server, &mut self.watcher, found);
                if !changed.is_empty() {
                    self.sweep.extend(changed.into_iter().rev());
                    self.records = None;
                    self.server.announce_project_change();
                }
            }
            Event::Wanted(sessions) => agenda.wanted.extend(sessions),
            Event::Stale(paths) => self.urgent.extend(paths),
            Event::Awaited(stage, done) => self.waiting.push((stage, done)),
        }
    }

    fn look_at_everything(&mut self, changes: &mut Changes) {
        let (started, everything) = (Instant::now(), Path::new(""));
        if !self.watcher.falls_short {
            self.watcher.renew_below(everything);
        }
        changes.verify(&self.server, self.server.files.disk.below(everything));
        self.finder.is_due = true;
        // Polling takes a twentieth of the time at most.
        let cost = started.elapsed() + self.finder.last_took();
        self.next_poll = Instant::now() + Duration::from_secs(1).max(cost * 20);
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
        let (server, open) = (&self.server, self.server.own_open_files());
        let sessions = open.iter().filter_map(|path| Some(server.workspace.place(path)?.session));
        sessions
            .chain(wanted.iter().cloned())
            .for_each(|session| _ = server.workspace.catalog(&session));
        // A catalog may have read a buffer just before a keystroke that found no summary to renew.
        let missed = open.iter().filter_map(|path| server.summarize_buffer(path)).max();
        for path in server.files.open_paths() {
            self.needs_pull |= server.publish(&path, Patience::ForIndex);
        }
        if !open.is_empty() {
            server.refresh_decorations();
        }
        missed
    }

    /// Queues the closed files that a change may affect.
    fn spread(&mut self, impact: Option<Impact>) {
        let server = &self.server;
        self.urgent.extend(server.publisher.related_to_open_files());
        if impact == Some(Impact::Findings) {
            let mut files = server.index.files.read().unwrap().clone();
            files.extend(server.publisher.flagged());
            self.sweep = files.into_iter().rev().collect();
        }
        if impact == Some(Impact::Listing) {
            self.urgent.extend(server.workspace.listing_dependents());
        }
        if impact >= Some(Impact::Listing) {
            server.announce_project_change();
        }
    }

    /// Forgets the missing files if too many are on record. True if it did.
    fn shed_records(&mut self) -> bool {
        let disk = &self.server.files.disk;
        let usual = *self.records.get_or_insert(disk.len());
        let is_bloated = disk.len() > usual + usual / 4 + SPARE_RECORDS;
        if is_bloated {
            disk.forget_missing();
            self.server.workspace.changed(&[]);
            self.records = None;
        }
        is_bloated
    }

    /// Tells those who wait how far the checks have come.
    fn report(&mut self, checks: Stage) {
        let stage = if self.finder.is_running() { Stage::Walking } else { checks };
        for (_, done) in self.waiting.extract_if(.., |(awaited, _)| *awaited <= stage) {
            _ = done.send(());
        }
        // One that pulls closed files asks for all of them at once, so once is enough.
        let may_pull = checks == Stage::Checked || !self.server.terms().pulls_only;
        if may_pull && std::mem::take(&mut self.needs_pull) {
            self.server.refresh_diagnostics();
        }
        if stage == Stage::Checked {
            self.progress = None;
        } else if let Some(progress) = self.progress.as_ref().filter(|_| stage == Stage::Walked) {
            let total = self.server.index.files.read().unwrap().len().max(1);
            let percentage = (total.saturating_sub(self.sweep.len()) * 20 / total * 5) as u32;
            if percentage > *progress.borrow() {
                progress.send_replace(percentage);
            }
        }
    }
}
