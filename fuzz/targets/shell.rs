//! The shell wrapper and the permission check. The first line is the `allowed-tools`. Nothing is run.

#![no_main]

use skill_lsp_properties::{PLACES, answers_are_sound, shell_is_sound};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (tools, command) = input.split_once('\n').unwrap_or(("", input));
    shell_is_sound(command);
    let text = format!("---\ndescription: d\nallowed-tools: {tools}\n---\n```!\n{command}\n```\n");
    answers_are_sound(PLACES[1], &text, "a", text.len() - 6);
});
