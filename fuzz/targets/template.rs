//! Placeholders, injections and Markdown. The first line is what the user types.

#![no_main]

use skill_lsp_properties::{PLACES, answers_are_sound, fixes_are_sound};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (arguments, body) = input.split_once('\n').unwrap_or(("", input));
    let place = PLACES[input.len() % PLACES.len()];
    let text = format!("---\nname: x\ndescription: d\narguments: file é\n---\n{body}");
    answers_are_sound(place, &text, arguments, text.len() - body.len() / 2);
    fixes_are_sound(place, &text);
});
