//! What must hold for any text. Each function panics where it does not.
//!
//! The seeded tests here and the targets in `fuzz/` call the same functions.

mod fixes;
mod parsers;
mod spans;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::path::Path;
use std::sync::{Arc, Once};

pub use fixes::fixes_are_sound;
pub use parsers::{json_is_sound, shell_is_sound, yaml_is_sound};
use skill_lsp_analysis::{Environment, Memory, Platform, SourceFile, Workspace};
pub use spans::answers_are_sound;

/// A place for each way in which a definition is read.
pub const PLACES: [&str; 5] = [
    ".claude/commands/x.md",
    ".claude/skills/x/SKILL.md",
    ".opencode/commands/x.md",
    ".opencode/skills/x/SKILL.md",
    ".agents/skills/x/SKILL.md",
];

/// Calls `read` on `text`, as the only file of a project.
fn with_file<T>(place: &str, text: &str, read: impl FnOnce(&SourceFile<'_>) -> T) -> T {
    let path = Path::new("/project").join(place);
    let files =
        Memory([(path.clone(), text.into()), ("/project/.git/HEAD".into(), "".into())].into());
    let environment = Environment::new(Platform::Linux, [("HOME".into(), "/home".into())]);
    let workspace = Workspace::new(Arc::new(files), environment);
    let file = SourceFile::new(&workspace, &path, text).expect("the place is one that we read");
    without_caught_panics(|| read(&file))
}

/// A check outlives a rule that panics, so only the hook can tell.
fn without_caught_panics<T>(work: impl FnOnce() -> T) -> T {
    thread_local!(static PANICS: Cell<usize> = const { Cell::new(0) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            PANICS.set(PANICS.get() + 1);
            report(panic);
        }));
    });
    let before = PANICS.get();
    let result = work();
    assert_eq!(PANICS.get(), before, "a rule panicked");
    result
}
