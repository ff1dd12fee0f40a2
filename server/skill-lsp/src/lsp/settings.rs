//! The editor's settings, which have the keys of `skill-lsp.toml` and beat it.

use serde_json::{Map, Value};
use skill_lsp_analysis::config::Config;
use tower_lsp_server::ls_types::ConfigurationItem;

use super::indexer::Event;
use super::{NAME, Server};

#[derive(Default)]
pub struct Settings {
    /// From `initializationOptions`.
    initial: Map<String, Value>,
    /// Those, overlaid with the client's latest configuration.
    current: Map<String, Value>,
}

/// The keys that are set, whether or not they come wrapped in the section's name.
fn keys(mut settings: Value) -> Map<String, Value> {
    let section = settings.get_mut(NAME).map(Value::take).unwrap_or(settings);
    let Value::Object(mut keys) = section else { return Map::new() };
    keys.retain(|_, value| !value.is_null());
    keys
}

impl Server {
    pub(super) fn set_initial_options(&self, options: Option<Value>) {
        self.settings.lock().unwrap().initial = options.map(keys).unwrap_or_default();
        self.apply_settings(Map::new());
    }

    pub(super) async fn change_settings(&self, settings: Value) {
        let is_ours = settings.get(NAME).is_some();
        if is_ours || (settings.is_object() && !self.can_fetch_settings()) {
            self.apply_settings(keys(settings));
        } else {
            self.fetch_settings().await;
        }
    }

    fn can_fetch_settings(&self) -> bool {
        self.capabilities().workspace.as_ref().and_then(|it| it.configuration) == Some(true)
    }

    pub(super) async fn fetch_settings(&self) {
        let section = ConfigurationItem { scope_uri: None, section: Some(NAME.into()) };
        if self.can_fetch_settings()
            && let Ok(mut answers) = self.client.configuration(vec![section]).await
            && let Some(answer) = answers.pop().filter(|answer| !answer.is_null())
        {
            self.apply_settings(keys(answer));
        }
    }

    fn apply_settings(&self, latest: Map<String, Value>) {
        let mut settings = self.settings.lock().unwrap();
        let merged: Map<_, _> = settings.initial.clone().into_iter().chain(latest).collect();
        if merged == settings.current {
            return;
        }
        settings.current = merged.clone();
        let (config, problems) = Config::from_json(&merged.into());
        self.workspace.override_config(config);
        self.index.send(Event::Reconfigured);
        for problem in problems.iter().take(3) {
            self.warn(format!("In the editor's settings for {NAME}: {}", problem.message));
        }
    }
}
