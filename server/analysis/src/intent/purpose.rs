//! What a file's name and description say that it is for.

use skill_lsp_syntax::Span;

use super::words::{has_word, is_listed, starts_with_word, words};
use crate::Document;

/// Verbs that reach outside the working tree whatever their object.
const OUTWARD: &str = "deploy deploys redeploy publish publishes release releases ship ships push \
                       pushes upload uploads rollback";
/// Verbs that do so only with one of the objects beside them.
const WITH_OBJECT: [(&str, &str); 6] = [
    (
        "create creates open opens file files submit submits cut cuts raise merge merges close closes",
        "pr prs mr pull issue issues ticket tickets release gist repository",
    ),
    ("do execute executes perform performs", "release deployment"),
    ("provision provisions", "cluster server servers sandbox infrastructure instance vm database"),
    (
        "send sends post posts",
        "email emails message messages slack sms comment comments tweet invoice notification",
    ),
    (
        "delete deletes drop drops destroy destroys wipe wipes tear",
        "database databases production cluster infrastructure bucket remote",
    ),
    ("apply applies run runs promote promotes roll rolls", "production prod"),
];
/// Nouns that turn "release" or "deploy" into a topic.
const TOPICS: &str = "notes note checklist plan planning planner strategy status check checks checker \
    readiness review audit log logs history config configuration notification notifications \
    docs documentation template templates summary report monitor monitoring verify debug \
    troubleshoot pipeline pipelines script scripts description draft prep prepare changelog changelogs \
    announcement management manager engineer workflows body title text gate preflight \
    ready preparation setup configure back branch structure build";
const TEACHING: &str = "guide guidance guideline guidelines pattern patterns practices \
    convention conventions reference cheatsheet expert expertise knowledge principles standards \
    tutorial teach teaches explain explains learn advice advises tips master basics fundamentals \
    specialist techniques recipes traps pitfalls gotchas readme playbook";
const LOOKING: &str = "diagnose diagnoses diagnosis debug debugging troubleshoot display show \
                       recover design designs investigate error errors validate find search \
                       evaluate";
/// Words that show a push or a deploy to be a real one.
const DESTINATIONS: &str = "production prod staging remote origin branch branches commit commits \
                            changes tag tags pr git github live url site infrastructure app application";
/// What follows "release" or "rollback" where it is a verb.
const AFTER_VERB: &str = "a an the this it new to and or version current";
/// How a description asks the model, or another skill, to start it.
const INVITATIONS: [&str; 6] =
    ["proactively", "must be used", "invoke this skill", "called by", "invoked by", "dispatche"];

pub(crate) struct Purpose<'d> {
    /// The word in the name that acts.
    pub named: Option<&'d str>,
    /// Whether the name holds nothing else but where it acts, as in `deploy-prod`.
    pub is_named_plainly: bool,
    /// The words in the description that act.
    pub described: Option<&'d str>,
    /// Whether the description opens with them.
    pub leads: bool,
    /// Whether they may be a figure of speech, as in "Push your design further".
    pub is_figurative: bool,
    /// Whether they say what it does, and not when to use it.
    pub is_summary: bool,
    /// Whether it is for finding something out or covers a whole tool, so that a command in it may be advice.
    pub only_looks: bool,
    /// Whether it works on issues or pull requests.
    pub is_about_tracker: bool,
    /// Whether it offers knowledge and not a procedure.
    pub teaches: bool,
    /// Whether it is written to be started by the model.
    pub invites_model: bool,
}

impl<'d> Purpose<'d> {
    pub fn of(doc: &'d Document<'_>) -> Self {
        let name = doc.place.id.rsplit([':', '/']).next().unwrap_or("");
        let description = doc.summary().description.as_str();
        let description = &description[..description.floor_char_boundary(300)];
        let sentence = description.split(". ").next().unwrap_or("");
        let named = action(name, |_| true).map(|span| span.text(name));
        let named = named.filter(|_| !has_word(name, TOPICS));
        let described = action(description, starts_clause);
        let lower_case = description.to_ascii_lowercase();
        let is_filler = |word| is_listed(word, "to prod production staging app git gh it now");
        Self {
            named,
            is_named_plainly: named.is_some_and(|verb| {
                !has_word(sentence, TOPICS)
                    && !has_word(sentence, "diagnosing debugging troubleshooting")
                    && words(name).all(|word| is_filler(word) || words(verb).any(|it| it == word))
            }),
            described: described.map(|span| span.text(description)),
            leads: described.is_some_and(|span| is_opening(&description[..span.start])),
            is_figurative: described.is_some_and(|span| {
                is_listed(span.text(description), "push pushes deploy deploys ship ships")
                    && !has_word(description, DESTINATIONS)
            }),
            is_summary: described.is_some_and(|span| {
                !doc.summary().identity.has_description
                    || span.end <= sentence.len() && !has_word(sentence, "when")
            }),
            only_looks: has_word(name, LOOKING)
                || has_word(name, "automation integration cli")
                || is_listed(name, "github gh gitlab glab")
                || starts_with_word(sentence, LOOKING)
                || starts_with_word(sentence, "git"),
            is_about_tracker: [name, sentence]
                .iter()
                .any(|it| has_word(it, "pr prs pull issue issues")),
            teaches: has_word(name, TEACHING)
                || has_word(name, "help")
                || (named.is_none() && starts_with_word(sentence, "guides"))
                || words(sentence).take(8).any(|word| is_listed(word, TEACHING))
                || sentence.find("ow to ").is_some_and(|at| at < 40)
                || sentence.contains("ead-only"),
            invites_model: INVITATIONS.iter().any(|it| lower_case.contains(it)),
        }
    }
}

fn is_opening(before: &str) -> bool {
    words(before).all(|word| word.ends_with("ly"))
}

/// Whether a verb could follow, as in "Build, " and "Use when asked to ".
pub(super) fn starts_clause(before: &str) -> bool {
    let before = before.rsplit(". ").next().unwrap_or("");
    let last = words(before).next_back().unwrap_or("");
    let is_wish = last == "to" && has_word(before, "asks asked wants want use");
    let is_joined =
        before.trim_end().ends_with([',', '&', '"', ':']) || is_listed(last, "and then");
    !has_word(before, "not never without before after")
        && (is_opening(before) || is_wish || is_joined)
}

/// The first verb that acts, through its object.
pub(super) fn action(text: &str, may_follow: impl Fn(&str) -> bool) -> Option<Span> {
    words(text).find_map(|word| {
        let verb = Span::of_slice(word, text);
        let rest = &text[verb.end..];
        let last = if is_listed(word, OUTWARD) {
            word
        } else {
            let (_, objects) = WITH_OBJECT.iter().find(|(verbs, _)| is_listed(word, verbs))?;
            let clause = rest.split([',', ';', '(', '—']).next().unwrap_or("");
            let mut near =
                words(clause).take(5).take_while(|it| !is_listed(it, "for from of and between"));
            // A repository that is not GitHub's is local.
            near.find(|it| {
                is_listed(it, objects) && (*it != "repository" || clause.contains("GitHub"))
            })?
        };
        let end = Span::of_slice(last, text).end;
        let mut next = words(&text[end..]).filter(|it| !is_listed(it, "request"));
        let is_compound = text[end..].starts_with('-') && text.contains(' ');
        let is_noun = is_listed(word, "release releases rollback")
            && rest.strip_prefix(' ').is_some_and(|rest| {
                rest.starts_with(char::is_alphabetic) && !starts_with_word(rest, AFTER_VERB)
            });
        let is_topic =
            is_compound || is_noun || next.next().is_some_and(|it| is_listed(it, TOPICS));
        let end = end + if text[end..].starts_with(" request") { " request".len() } else { 0 };
        (!is_topic && may_follow(&text[..verb.start])).then_some(Span::new(verb.start, end))
    })
}
