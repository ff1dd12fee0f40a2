//! Which further targets a file has, and how sure that is.

use std::path::Path;
use std::sync::Arc;

use super::Target;
use super::profile::Flaw;
use super::route::{self, Route};
use crate::files::{folders_above, name_of, parent_of};
use crate::harness::{HarnessId, codex, opencode};
use crate::place::{Role, Scope};
use crate::wording::list;
use crate::{Document, Workspace};

/// A further target of a file. One that has its own copy of the file is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reader {
    pub target: Target,
    /// Whether it finds the file, where it is or once it is installed.
    pub finds_it: bool,
    /// Whether the author configured, linked or packaged the file for it, or used a shared folder.
    pub is_intended: bool,
}

impl Reader {
    /// Whether something that merely works differently there deserves a warning.
    pub fn is_loud(&self) -> bool {
        self.is_intended && self.target.profile().is_observed
    }

    /// Whether losing the file, or its guard, deserves a warning. For a recorded harness it is
    /// enough that the project uses it and that it finds the file.
    pub fn minds_losing_the_file(&self) -> bool {
        self.is_loud() || (self.finds_it && self.target.harness().is_some())
    }

    /// A target that the file is certainly meant for.
    pub fn certain(target: Target) -> Self {
        Self { target, finds_it: true, is_intended: true }
    }

    pub fn refuses(&self, flaw: Flaw) -> bool {
        self.target.profile().refuses.contains(&flaw)
    }
}

/// "Codex and OpenCode V1". Both generations together are just "OpenCode".
pub(crate) fn titles(readers: &[Reader]) -> String {
    let is_opencode = |reader: &&Reader| OPENCODE.contains(&reader.target);
    let both = readers.iter().filter(is_opencode).count() == OPENCODE.len();
    let titles =
        readers.iter().filter_map(|reader| match (reader.target, reader.target.profile()) {
            (Target::OpenCode, _) if both => Some("OpenCode".to_owned()),
            (Target::OpenCodeV2, _) if both => None,
            (_, profile) if profile.is_observed => Some(profile.title.to_owned()),
            (_, profile) => Some(format!("{} (by its documentation)", profile.title)),
        });
    list(titles, "and")
}

const OPENCODE: [Target; 2] = [Target::OpenCode, Target::OpenCodeV2];

impl Document<'_> {
    /// Every further target, also those that do not find the file.
    pub(crate) fn readers(&self) -> &[Reader] {
        self.memo::<Vec<Reader>>(|| {
            if !self.place.role.is_definition() || self.origin.is_some() {
                return Vec::new();
            }
            let mut all = all_readers(self);
            all.retain(|reader| !is_own(self, reader.target));
            all
        })
    }

    /// The further targets for which it matters how the file reads.
    pub(crate) fn compared_readers(&self) -> impl Iterator<Item = Reader> + Clone {
        let takes_this_kind = |reader: &Reader| {
            self.place.role == Role::Skill || !reader.target.profile().commands.project.is_empty()
        };
        let readers = self.readers().iter().copied();
        readers.filter(|reader| reader.finds_it || reader.is_intended).filter(takes_this_kind)
    }

    /// Its own harness; and the other generation, where a project may use either OpenCode.
    pub(crate) fn own_harnesses(&self) -> Vec<HarnessId> {
        let own = self.facts().id;
        let mut harnesses = vec![own];
        if OPENCODE.contains(&own.into()) {
            harnesses.extend(generations(self).into_iter().filter(|&other| other != own));
        }
        harnesses
    }
}

/// OpenCode's own rules compare its two generations.
fn is_own(document: &Document<'_>, target: Target) -> bool {
    let own = Target::from(document.facts().id);
    target == own || (OPENCODE.contains(&own) && OPENCODE.contains(&target))
}

fn generations(document: &Document<'_>) -> Vec<HarnessId> {
    match opencode::generation(document.workspace, &document.place.session.cwd) {
        Some(known) => vec![known],
        None => vec![HarnessId::OpenCode, HarnessId::OpenCodeV2],
    }
}

fn all_readers(document: &Document<'_>) -> Vec<Reader> {
    let configured = &document.config().targets;
    let targets =
        if configured.is_empty() { evident_targets(document) } else { configured.clone() };
    if targets.iter().all(|&target| is_own(document, target)) || document.misplacement().is_some() {
        return Vec::new();
    }
    let targets = Target::ALL.into_iter().filter(|target| targets.contains(target));
    targets.filter_map(|target| reader(document, target, !configured.is_empty())).collect()
}

fn reader(document: &Document<'_>, target: Target, is_configured: bool) -> Option<Reader> {
    let is_skill = document.place.role == Role::Skill;
    let (finds_it, is_intended) = match route::to(document, target) {
        _ if target == Target::AgentSkills => return is_skill.then_some(Reader::certain(target)),
        Route::OwnCopy => return None,
        Route::Shared => (true, true),
        Route::SkippedLink => (false, true),
        Route::Borrowed => (true, is_configured),
        Route::None if is_packaged_for(document, target) => (true, true),
        Route::None if is_to_be_installed(document) => {
            return is_configured.then_some(Reader::certain(target));
        }
        Route::None if !is_configured && has_own_package(document, target) => return None,
        Route::None => (false, is_configured),
    };
    Some(Reader { target, finds_it, is_intended })
}

/// What contributors to such a repository use says nothing about who will install the file.
fn is_to_be_installed(document: &Document<'_>) -> bool {
    matches!(document.place.scope, Scope::Plugin | Scope::Collection)
}

/// The targets that have left signs in the project, or for which the file is packaged.
fn evident_targets(document: &Document<'_>) -> Vec<Target> {
    if matches!(document.place.scope, Scope::Personal | Scope::Managed) {
        return Vec::new();
    }
    let folders = route::project_folders(document);
    let mut targets: Vec<_> = Target::ALL.into();
    let signs: Vec<_> = folders.iter().map(|folder| signs_in(document.workspace, folder)).collect();
    targets.retain(|&target| {
        signs.iter().any(|signs| signs.used.contains(&target)) || is_packaged_for(document, target)
    });
    if targets.contains(&Target::OpenCode) {
        let used = generations(document);
        targets.retain(|it| {
            !OPENCODE.contains(it) || it.harness().is_some_and(|id| used.contains(&id))
        });
    }
    targets
}

fn is_packaged_for(document: &Document<'_>, target: Target) -> bool {
    if document.place.role != Role::Skill || target.profile().manifests.is_empty() {
        return false;
    }
    let skills = folders_above(document.path).find(|folder| name_of(folder) == "skills");
    let has_manifest = |top| signs_in(document.workspace, top).packaged.contains(&target);
    let has_policy =
        || document.workspace.files().is_file(&document.folder().join(codex::policy::FILE));
    skills.and_then(parent_of).is_some_and(has_manifest)
        || (target == Target::Codex && is_to_be_installed(document) && has_policy())
}

/// Such a repository keeps that target's skills elsewhere, under names that we cannot match.
fn has_own_package(document: &Document<'_>, target: Target) -> bool {
    let folders = route::project_folders(document);
    folders.iter().any(|top| signs_in(document.workspace, top).packaged.contains(&target))
}

struct Signs {
    used: Vec<Target>,
    packaged: Vec<Target>,
}

fn signs_in(workspace: &Workspace, folder: &Path) -> Arc<Signs> {
    workspace.memo(folder, || {
        let exists = |path: &&str| workspace.files().kind(&folder.join(path)).is_some();
        let shown_by = |paths: fn(Target) -> &'static [&'static str]| {
            Target::ALL.into_iter().filter(|&target| paths(target).iter().any(exists)).collect()
        };
        Signs {
            used: shown_by(|target| target.profile().signs),
            packaged: shown_by(|target| target.profile().manifests),
        }
    })
}
