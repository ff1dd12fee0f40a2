//! What is known about the files around a document, computed on demand and kept until they change.
//!
//! No lock is held while a value is computed: two threads may both compute one, but none waits.

use std::any::{Any, TypeId};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, RwLock};

use dashmap::DashMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::catalog::Catalog;
use crate::config::Config;
use crate::harness::{HarnessId, Summary, opencode};
use crate::place::{Place, Role, SKILL_FILE, Session};
use crate::{Document, Environment, FileSystem};

type Map<K, V> = DashMap<K, V, FxBuildHasher>;
type Reading = (Arc<Place>, Arc<Summary>);
type Memo = (TypeId, Arc<dyn Any + Send + Sync>);

/// How far an edit to one file reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    File,
    /// Lists of skills change, and the findings of [`Workspace::listing_dependents`].
    Listing,
    /// Other files' findings may change.
    Findings,
}

pub struct Workspace {
    files: Arc<dyn FileSystem>,
    environment: Environment,
    pub(crate) overrides: RwLock<Config>,
    memos: Map<OsString, Vec<Memo>>,
    summaries: Map<OsString, Vec<Reading>>,
    catalogs: Map<Session, (u64, Arc<Catalog>)>,
    /// Sessions whose catalog was missing or old when someone could not wait for it.
    wanted: Mutex<FxHashSet<Session>>,
    /// The files that a catalog has found to be the first over its listing's budget.
    first_over_budget: Mutex<FxHashSet<PathBuf>>,
    projects: RwLock<Vec<Arc<Path>>>,
    /// Rises whenever the catalogs fall behind the files.
    revision: AtomicU64,
}

impl Workspace {
    pub fn new(files: Arc<dyn FileSystem>, environment: Environment) -> Self {
        Self {
            files,
            environment,
            overrides: RwLock::default(),
            memos: Map::default(),
            summaries: Map::default(),
            catalogs: Map::default(),
            wanted: Mutex::default(),
            first_over_budget: Mutex::default(),
            projects: RwLock::default(),
            revision: AtomicU64::new(0),
        }
    }

    pub fn files(&self) -> &dyn FileSystem {
        &*self.files
    }

    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// One `T` for each path, kept until files change. For settings, manifests and roots.
    pub fn memo<T: Any + Send + Sync>(&self, path: &Path, compute: impl FnOnce() -> T) -> Arc<T> {
        let known = self.memos.get(path.as_os_str()).and_then(|memos| {
            let (_, value) = memos.iter().find(|(kind, _)| *kind == TypeId::of::<T>())?;
            value.clone().downcast().ok()
        });
        known.unwrap_or_else(|| {
            let revision = self.revision();
            let value = Arc::new(compute());
            let mut memos = self.memos.entry(path.into()).or_default();
            if revision == self.revision() {
                memos.reserve_exact(1);
                memos.push((TypeId::of::<T>(), value.clone()));
            }
            value
        })
    }

    /// What `place`'s harness reads in the frontmatter of the file at `path`, if it can be read.
    pub fn summary(&self, path: &Path, place: &Place) -> Option<Arc<Summary>> {
        let known = self.summaries.get(path.as_os_str()).and_then(|readings| {
            readings
                .iter()
                .find(|(read_as, _)| **read_as == *place)
                .map(|(_, summary)| summary.clone())
        });
        known.or_else(|| {
            let (revision, place) = (self.revision(), Arc::new(place.clone()));
            let summary = self.summarize(path, &self.files.read(path).ok()?, &place);
            let mut readings = self.summaries.entry(path.into()).or_default();
            // Harnesses often agree, and then one copy does for all.
            let same = readings.iter().find(|(_, other)| *other == summary);
            let summary = same.map_or(summary, |(_, other)| other.clone());
            if revision == self.revision() {
                readings.reserve_exact(1);
                readings.push((place, summary.clone()));
            }
            Some(summary)
        })
    }

    /// The copy of `place` that is kept with the file's summary, so that catalogs need none of their own.
    pub(crate) fn shared_place(&self, path: &Path, place: Place) -> Arc<Place> {
        let readings = self.summaries.get(path.as_os_str());
        let known =
            readings.iter().flat_map(|it| it.iter()).find(|(read_as, _)| **read_as == place);
        known.map_or_else(|| Arc::new(place), |(read_as, _)| read_as.clone())
    }

    fn summarize(&self, path: &Path, text: &str, place: &Arc<Place>) -> Arc<Summary> {
        let document = Document::new(self, path, text, place.clone());
        Arc::new(document.harness().summarize(&document))
    }

    /// Everything that loads in a session, up to date. The first call reads every file in it.
    pub fn catalog(&self, session: &Session) -> Arc<Catalog> {
        let revision = self.revision();
        let current = self
            .catalogs
            .get(session)
            .filter(|known| known.0 == revision)
            .map(|known| known.1.clone());
        current.unwrap_or_else(|| {
            let catalog = Arc::new(HarnessId::harness(session.harness).discover(self, session));
            self.first_over_budget.lock().unwrap().extend(first_over_budget(&catalog));
            self.catalogs.insert(session.clone(), (revision, catalog.clone()));
            catalog
        })
    }

    /// Builds the catalogs that checks in these places read, or each thread would build its own.
    pub fn prepare<'p>(&self, places: impl IntoIterator<Item = &'p Place>) {
        let kinds: FxHashSet<_> = places.into_iter().map(|it| (&it.session, it.role)).collect();
        let mut sessions = FxHashSet::default();
        for (session, role) in kinds {
            if (session.harness, role) == (HarnessId::OpenCode, Role::Skill)
                && opencode::generation(self, &session.cwd).is_none()
            {
                sessions.insert(Session { harness: HarnessId::OpenCodeV2, ..session.clone() });
            }
            sessions.insert(session.clone());
        }
        sessions.into_par_iter().for_each(|session| _ = self.catalog(&session));
    }

    /// The last catalog built for a session, perhaps out of date. Never reads a file.
    pub fn last_catalog(&self, session: &Session) -> Option<Arc<Catalog>> {
        let known = self.catalogs.get(session).map(|known| known.clone());
        if known.as_ref().is_none_or(|(revision, _)| *revision != self.revision()) {
            self.wanted.lock().unwrap().insert(session.clone());
        }
        known.map(|(_, catalog)| catalog)
    }

    /// The sessions for which `last_catalog` has fallen short since the last call.
    pub fn take_wanted_catalogs(&self) -> Vec<Session> {
        self.wanted.lock().unwrap().drain().collect()
    }

    /// The few files whose findings an [`Impact::Listing`] can change. It renews every catalog.
    pub fn listing_dependents(&self) -> Vec<PathBuf> {
        let sessions: Vec<_> = self.catalogs.iter().map(|known| known.key().clone()).collect();
        let now = sessions
            .iter()
            .filter_map(|session| first_over_budget(&self.catalog(session)))
            .collect();
        let mut files = self.first_over_budget.lock().unwrap();
        let before = std::mem::replace(&mut *files, now);
        before.union(&files).cloned().collect()
    }

    /// The projects being worked on, against which personal and managed files are judged too.
    pub fn projects(&self) -> Vec<Arc<Path>> {
        self.projects.read().unwrap().clone()
    }

    pub fn set_projects(&self, folders: Vec<Arc<Path>>) {
        *self.projects.write().unwrap() = folders;
    }

    /// Takes note that the skill or command at `path` now holds `text`.
    pub fn edited(&self, path: &Path, text: &str) -> Impact {
        let readings = self.summaries.get(path.as_os_str()).map(|readings| readings.clone());
        let mut impact = Impact::File;
        let mut renewed = Vec::new();
        for (place, old) in readings.unwrap_or_default() {
            let new = self.summarize(path, text, &place);
            if new.identity != old.identity {
                impact = Impact::Findings;
            } else if new != old {
                impact = impact.max(Impact::Listing);
            }
            renewed.push((place, new));
        }
        if impact != Impact::File {
            self.revision.fetch_add(1, Ordering::SeqCst);
            self.summaries.insert(path.into(), renewed);
        }
        impact
    }

    /// Takes note that these files or folders were created, changed or removed.
    pub fn changed(&self, paths: &[&Path]) {
        self.revision.fetch_add(1, Ordering::SeqCst);
        self.memos.clear();
        // What a harness makes of a skill can depend on any file in the skill's folder.
        for folder in paths.iter().flat_map(|path| path.ancestors().skip(1)) {
            self.summaries.remove(folder.join(SKILL_FILE).as_os_str());
        }
        let paths: FxHashSet<&OsStr> = paths.iter().map(|path| path.as_os_str()).collect();
        self.summaries.retain(|file, _| {
            !Path::new(file).ancestors().any(|path| paths.contains(path.as_os_str()))
        });
    }

    fn revision(&self) -> u64 {
        self.revision.load(Ordering::SeqCst)
    }
}

fn first_over_budget(catalog: &Catalog) -> Option<PathBuf> {
    Some(catalog.entries[catalog.overflow?.first].path.clone())
}
