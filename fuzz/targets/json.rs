//! OpenCode's configuration, and the commands inside it.

#![no_main]

use skill_lsp_properties::{answers_are_sound, fixes_are_sound, json_is_sound};

libfuzzer_sys::fuzz_target!(|text: &str| {
    json_is_sound(text);
    answers_are_sound("opencode.jsonc", text, "a b", text.len() * 2 / 3);
    fixes_are_sound("opencode.jsonc", text);
});
