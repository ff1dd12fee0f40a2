//! The generations of OpenCode that a file is judged for, and how to speak of them.

use crate::harness::Harness;
use crate::harness::opencode::faults::{Effect, Fault, Problem};
use crate::harness::opencode::{OpenCode, V1, V2, generation};
use crate::wording::list;
use crate::{Document, Finding, Severity};

/// The one generation that the project uses, or else both, V1 first.
#[derive(Clone, Copy)]
pub(super) struct Audience(&'static [&'static OpenCode]);

static BOTH: [&OpenCode; 2] = [&V1, &V2];

impl Audience {
    /// `None` for a file of another harness.
    pub fn of(doc: &Document<'_>) -> Option<Self> {
        let session = &doc.place.session;
        let own = BOTH.iter().position(|it| it.facts().id == session.harness)?;
        let is_known = generation(doc.workspace, &session.cwd).is_some();
        Some(Self(if is_known { &BOTH[own..=own] } else { &BOTH }))
    }

    pub fn all(self, holds: impl Fn(&OpenCode) -> bool) -> bool {
        self.0.iter().all(|generation| holds(generation))
    }

    pub fn any(self, holds: impl Fn(&OpenCode) -> bool) -> bool {
        self.0.iter().any(|generation| holds(generation))
    }

    /// One finding for each fault, which says what it costs in each generation.
    /// `lost` names what a dropped definition is; `advise` gives the last sentence and the fixes.
    pub fn report(
        self,
        faults: impl Fn(&OpenCode) -> Vec<Fault>,
        lost: impl Fn(&Problem) -> String,
        advise: impl Fn(&Fault, Finding) -> Finding,
    ) -> Vec<Finding> {
        let mut found: Vec<_> = self
            .0
            .iter()
            .flat_map(|&generation| faults(generation).into_iter().map(move |it| (generation, it)))
            .collect();
        found.sort_by_key(|(_, fault)| fault.span);
        let finding = |same: &[(&OpenCode, Fault)]| {
            let fault = &same[0].1;
            let cost = |effect| cost(effect, &lost(&fault.problem));
            let costs = match same {
                [(_, a), (_, b)] if a.effect == b.effect => format!("OpenCode {}", cost(a.effect)),
                _ => list(
                    same.iter()
                        .map(|(it, fault)| format!("{} {}", it.facts().title, cost(fault.effect))),
                    "and",
                ),
            };
            let finding = Finding::new(fault.span, format!("{costs}, because {}.", fault.problem));
            advise(fault, finding.at_most(self.severity(same)))
        };
        found
            .chunk_by(|(_, a), (_, b)| a.span == b.span && a.problem == b.problem)
            .map(finding)
            .collect()
    }

    fn severity(self, same: &[(&OpenCode, Fault)]) -> Severity {
        let (generation, fault) = &same[0];
        let is_certain = same.len() == self.0.len();
        // What works only in V2 is a sign that V2 is in use. Otherwise V1 is the likelier.
        let is_likely = generation.is_strict && !matches!(fault.problem, Problem::ModelVariant(_));
        match fault.effect {
            Effect::BreaksProject => Severity::Error,
            Effect::Dropped | Effect::RunFails if is_certain => Severity::Error,
            _ if is_certain || is_likely => Severity::Warning,
            _ => Severity::Info,
        }
    }
}

fn cost(effect: Effect, lost: &str) -> String {
    match effect {
        Effect::BreaksProject => "will not open the project".to_owned(),
        Effect::Dropped => format!("silently skips {lost}"),
        Effect::RunFails => "fails when this command is run".to_owned(),
        Effect::Ignored => "ignores this".to_owned(),
    }
}

impl Finding {
    /// Adds the sentence that says what to do.
    pub(super) fn with_remedy(mut self, advice: &str) -> Self {
        self.message.extend([" ", advice]);
        self
    }
}
