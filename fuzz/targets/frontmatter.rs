//! The YAML parsers, each harness's repair of frontmatter, and the rules and fixes about it.

#![no_main]

use skill_lsp_properties::{PLACES, answers_are_sound, fixes_are_sound, yaml_is_sound};

libfuzzer_sys::fuzz_target!(|yaml: &str| {
    yaml_is_sound(yaml);
    let (place, text) = (PLACES[yaml.len() % PLACES.len()], format!("---\n{yaml}\n---\n$file"));
    answers_are_sound(place, &text, "a", yaml.len() * 2 / 3);
    fixes_are_sound(place, &text);
});
