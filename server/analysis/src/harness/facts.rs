//! The shape of each harness's tables.

use super::HarnessId;
use crate::place::{Place, Role};

pub struct Facts {
    pub id: HarnessId,
    /// As on the command line.
    pub name: &'static str,
    /// As in a sentence.
    pub title: &'static str,
    /// The title without its generation, for what holds in all of them.
    pub product: &'static str,
    /// The release that the recordings were made with.
    pub version: &'static str,
    /// What the user types before a skill's name.
    pub skill_sigil: char,
    /// The number in the placeholder for the first argument.
    pub first_position: usize,
    /// Whether `\$1` keeps a placeholder from being replaced.
    pub backslash_escapes: bool,
    /// How much of a description the model is shown.
    pub description_limit: Option<usize>,
    pub fields: &'static [FieldSpec],
    /// The `${…}` variables.
    pub variables: &'static [FieldSpec],
}

impl Facts {
    pub fn field(&self, key: &str) -> Option<&'static FieldSpec> {
        self.fields.iter().find(|field| field.key == key)
    }

    pub fn variable(&self, name: &str) -> Option<&'static FieldSpec> {
        self.variables.iter().find(|variable| variable.key == name)
    }
}

/// A frontmatter key or a variable.
pub struct FieldSpec {
    pub key: &'static str,
    pub applies: Applies,
    pub values: Values,
    /// What it does, in Markdown.
    pub doc: &'static str,
}

/// The files in which a key or variable has an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Applies {
    Everywhere,
    Skills,
    Commands,
    Plugins,
    SkillsAndPlugins,
    SkillsOutsidePlugins,
}

impl FieldSpec {
    pub fn applies_to(&self, place: &Place) -> bool {
        let (skill, plugin) = (place.role == Role::Skill, place.plugin.is_some());
        match self.applies {
            Applies::Everywhere => true,
            Applies::Skills => skill,
            Applies::Commands => !skill,
            Applies::Plugins => plugin,
            Applies::SkillsAndPlugins => skill || plugin,
            Applies::SkillsOutsidePlugins => skill && !plugin,
        }
    }
}

/// What a field takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    Text,
    Boolean,
    /// Only these have an effect.
    OneOf(&'static [&'static str]),
    /// A model id, or one of these aliases.
    Model(&'static [&'static str]),
    /// Permission rules for these tools, or newer ones.
    Tools(&'static [&'static str]),
    /// One of the catalog's agents.
    Agent,
    List,
    Map,
}
