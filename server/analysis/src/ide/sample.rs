//! The arguments that hovers, inlay hints and the preview use.

use crate::{Document, wording};

/// More positions than anyone types; `$999` must not make up a thousand words.
const MOST_WORDS: usize = 12;

/// The arguments that the author chose, or else one plain word for each position.
pub(super) fn arguments(document: &Document<'_>, chosen: Option<&str>) -> String {
    chosen.map_or_else(|| made_up(document), str::to_owned)
}

fn made_up(document: &Document<'_>) -> String {
    let named: Vec<_> = (0..).map_while(|at| document.position_name(at)).map(plain_word).collect();
    if !named.is_empty() {
        return named.join(" ");
    }
    let mut live = document.template().placeholders.iter().filter(|p| p.takes_arguments());
    match live.clone().filter_map(|p| document.position_of(p)).filter(|&at| at < MOST_WORDS).max() {
        Some(last) => {
            let words = (0..=last).map(|position| plain_word(&wording::nth_argument(position)));
            words.collect::<Vec<_>>().join(" ")
        }
        None if live.next().is_some() => "your arguments".to_owned(),
        None => String::new(),
    }
}

/// One word that means nothing to a shell, so that the sample changes no command's verdict.
fn plain_word(name: &str) -> String {
    let first_choice = name.split('|').next().unwrap_or(name);
    let parts = first_choice.split(|c: char| !c.is_alphanumeric() && c != '_');
    let word = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-");
    if word.is_empty() { "value".to_owned() } else { word }
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    #[test]
    fn arguments_are_made_up_from_what_the_file_says() {
        for (source, arguments) in [
            ("---\narguments: [pr]\nargument-hint: <number> [the level]\n---\n", "pr the-level"),
            ("---\nargument-hint: <dev|prod> [a; $(b)]\n---\n", "dev a-b"),
            ("$1", "first-argument second-argument"),
            ("$ARGUMENTS", "your arguments"),
            ("Plain", ""),
        ] {
            assert_eq!(super::arguments(&Fixture::new(source).subject().whole(), None), arguments);
        }
    }
}
