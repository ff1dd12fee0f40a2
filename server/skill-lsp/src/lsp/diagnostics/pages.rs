//! The rules' pages, kept in the user's cache folder so that a diagnostic can link to one.

use std::path::PathBuf;
use std::{fs, io};

use skill_lsp_analysis::{Environment, Platform, rules};
use tower_lsp_server::ls_types::Uri;

use crate::lsp::{NAME, Server, uri};

fn folder(environment: &Environment) -> Option<PathBuf> {
    let cache = match environment.platform {
        Platform::Linux => environment.personal_dir("XDG_CACHE_HOME", ".cache"),
        Platform::MacOs => environment.personal_dir("XDG_CACHE_HOME", "Library/Caches"),
        Platform::Windows => environment.personal_dir("LOCALAPPDATA", r"AppData\Local"),
    };
    Some(cache.filter(|cache| cache.is_absolute())?.join(NAME).join(env!("CARGO_PKG_VERSION")))
}

impl Server {
    fn pages_folder(&self) -> Option<PathBuf> {
        self.terms().links_rules.then(|| folder(self.workspace.environment()))?
    }

    pub(super) fn rule_page(&self, rule: &str) -> Option<Uri> {
        let page = self.pages_folder()?.join(format!("{rule}.md"));
        Some(uri::from_path(&page, self.workspace.environment().platform))
    }

    /// Writes the pages that are missing or differ.
    pub(in crate::lsp) fn write_rule_pages(&self) -> io::Result<()> {
        let Some(folder) = self.pages_folder() else { return Ok(()) };
        fs::create_dir_all(&folder)?;
        for rule in rules::all() {
            let path = folder.join(format!("{}.md", rule.name));
            let page = rule.titled_page();
            if !fs::read(&path).is_ok_and(|written| written == page.as_bytes()) {
                fs::write(path, page)?;
            }
        }
        Ok(())
    }
}
