//! The model ids that Claude Code has a notice for.

#[derive(Clone, Copy)]
pub(crate) enum Fate {
    RetiredOn(&'static str),
    RetiresOn(&'static str),
    /// Claude Code sends the family's latest model instead.
    Remapped,
}

const FATES: &[(&str, Fate)] = &[
    ("claude-3-opus", Fate::RetiredOn("5 January 2026")),
    ("claude-3-5-sonnet", Fate::RetiredOn("28 October 2025")),
    ("claude-3-5-haiku", Fate::RetiredOn("19 February 2026")),
    ("claude-3-7-sonnet", Fate::RetiredOn("19 February 2026")),
    ("claude-sonnet-4", Fate::RetiredOn("15 June 2026")),
    ("claude-sonnet-4-5", Fate::RetiredOn("30 November 2026")),
    ("claude-opus-4", Fate::Remapped),
    ("claude-opus-4-1", Fate::Remapped),
    ("claude-opus-4-5", Fate::RetiresOn("22 January 2027")),
];

/// For ids as Anthropic's own API spells them. Other providers have other dates.
pub(crate) fn fate_of(id: &str) -> Option<Fate> {
    let id = id.trim_end_matches("[1m]");
    let is_release = |end: &str| {
        matches!(end, "0" | "latest") || (end.len() == 8 && end.bytes().all(|b| b.is_ascii_digit()))
    };
    let model =
        id.rsplit_once('-').filter(|(_, end)| is_release(end)).map_or(id, |(model, _)| model);
    FATES.iter().find(|(known, _)| *known == model).map(|&(_, fate)| fate)
}
