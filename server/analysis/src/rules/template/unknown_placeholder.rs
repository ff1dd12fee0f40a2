use skill_lsp_syntax::Edit;
use skill_lsp_syntax::template::{Inert, PlaceholderKind};

use super::dollar_words::{self, DollarWord, Setting, Spelling};
use crate::intent::digits::has_own_parameters;
use crate::intent::samples::teaches_syntax;
use crate::intent::words::{Around, bare_name, is_listed, last_of};
use crate::place::Role;
use crate::rules::rule;
use crate::wording::{code, near_miss};
use crate::{Document, Finding, Fix};

const FOR_ALL: &str = "arg args argument arguments arguements argumnets user_input input @";

rule! {
    /// Text that looks like a placeholder reaches the model as it is.
    ///
    /// ## Why it matters
    /// Only `$ARGUMENTS`, a `$` with one digit, and in Claude Code `$ARGUMENTS[N]` and the names
    /// declared under `arguments` are replaced. `{{args}}`, `${1}`, `${ARGUMENTS}`, `$ARGS` and an
    /// undeclared `$name` stay, and are empty in a shell. Claude Code also leaves `$10`.
    ///
    /// ## Example
    /// ```md
    /// Explain the module {{args}}.
    /// ```
    /// Write instead:
    /// ```md
    /// Explain the module $ARGUMENTS.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: what the user types is then put in.
    ///
    /// ## Exceptions
    /// Code samples, and names that the body itself gives a value. It is `info` where the
    /// arguments also arrive by a real placeholder, as the model can then work out what was meant.
    "unknown-placeholder", Warning, Role::Skill | Role::Command
}

/// What a look-alike stands for.
enum Meant {
    All,
    /// From 0.
    Position(usize),
    Declared(String),
    /// With its position in the hint.
    Undeclared(Option<usize>),
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if !doc.fills_arguments() {
        return;
    }
    findings.extend(two_digits(doc));
    if dollar_words::all(doc).is_empty() {
        return;
    }
    let hinted: Vec<_> = (0..doc.hint().positions.len()).map(|at| doc.hint().name(at)).collect();
    for group in dollar_words::grouped(doc, |word| meant(doc, word, &hinted).is_some()) {
        let name = group[0].name.text(doc.text);
        let is_variable = !name.starts_with(|c: char| c.is_ascii_digit() || c == '@');
        if teaches_syntax(doc) || is_variable && dollar_words::is_defined(doc, name) {
            continue;
        }
        findings.extend(meant(doc, &group[0], &hinted).map(|meant| finding(doc, &group, meant)));
    }
}

fn meant(doc: &Document<'_>, word: &DollarWord, hinted: &[Option<String>]) -> Option<Meant> {
    let name = word.name.text(doc.text);
    let declared = || doc.argument_names().iter().take(32).map(|it| it.name.as_str());
    let is_single_curly = word.spelling == Spelling::Curly && word.span.len() == name.len() + 2;
    let meant = if let Ok(number) = name.parse::<usize>() {
        let is_braced = matches!(word.spelling, Spelling::Braced | Spelling::Expanded);
        (is_braced && number < 10).then(|| Meant::Position(number.saturating_sub(1)))?
    } else if declared().any(|it| it != name && bare_name(it) == name) {
        // That is `invalid-value`.
        return None;
    } else if let Some(declared) = near_miss(name, declared()).filter(|_| !is_single_curly) {
        Meant::Declared(declared.to_owned())
    } else if is_listed(name, FOR_ALL) {
        (!is_single_curly || is_listed(name, "args arguments")).then_some(Meant::All)?
    } else if word.spelling == Spelling::Bare && doc.can_name_arguments() {
        let is_it =
            |it: &Option<String>| it.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(name));
        let position = hinted.iter().position(is_it);
        let is_like_declared = declared().next().is_some() && name.starts_with(char::is_lowercase);
        (position.is_some() || is_like_declared).then_some(Meant::Undeclared(position))?
    } else {
        return None;
    };
    is_for_the_harness(doc, word, &meant).then_some(meant)
}

/// Not a variable of the code that holds it.
fn is_for_the_harness(doc: &Document<'_>, word: &DollarWord, meant: &Meant) -> bool {
    let name = word.name.text(doc.text);
    let Some((setting, code)) = word.enclosing(doc) else { return true };
    let earlier = last_of(doc.text, code.start, word.span.start, 1000);
    let is_shells_own = || has_own_parameters(code.text(doc.text), earlier);
    match (setting, meant) {
        (Setting::OtherBlock, _) => false,
        _ if name.starts_with("ARGUMENT") => true,
        // In OpenCode `${1}` is the way to keep a script's own `$1`.
        (Setting::Injection, _) | (Setting::ShellBlock, Meant::Position(_)) => {
            !is_shells_own()
                && (setting == Setting::Injection
                    || doc.hint().is_present && doc.can_name_arguments())
        }
        (_, Meant::Declared(_)) => word.spelling != Spelling::Bare || setting == Setting::CodeSpan,
        (Setting::CodeSpan, Meant::Undeclared(position)) => position.is_some(),
        (Setting::CodeSpan, _) => doc.hint().is_present && name != "@",
        _ => false,
    }
}

fn finding(doc: &Document<'_>, group: &[DollarWord], meant: Meant) -> Finding {
    let injected = group.iter().find(|word| word.setting(doc) == Setting::Injection);
    let word = injected.unwrap_or(&group[0]);
    let replacement = match &meant {
        Meant::All => Some("$ARGUMENTS".to_owned()),
        Meant::Position(position) => Some(format!("${}", position + doc.facts().first_position)),
        Meant::Declared(name) => Some(format!("${name}")),
        Meant::Undeclared(_) => None,
    };
    let effect = match word.setting(doc) {
        Setting::Injection | Setting::ShellBlock if word.spelling != Spelling::Curly => {
            "so the shell takes it for a variable that is not set"
        }
        _ => "so the model gets it as written",
    };
    let remedy = match &replacement {
        Some(replacement) => format!("Write {}", code(replacement)),
        None => "Declare the name under `arguments`".to_owned(),
    };
    let tail = if word.spelling == Spelling::Expanded { "…}" } else { "" };
    let written = code(&format!("{}{tail}", word.span.text(doc.text)));
    let message =
        format!("{} does not replace {written}, {effect}. {remedy}.", doc.facts().product);
    let fix = match (replacement, &meant) {
        (Some(text), _) if word.spelling != Spelling::Expanded => {
            let edits = group.iter().map(|word| Edit::replace(word.span, &text));
            Some(Fix::unsafe_(format!("Write {}", code(&text)), edits))
        }
        (_, &Meant::Undeclared(position)) => declare(doc, word.name.text(doc.text), position),
        _ => None,
    };
    let is_lost = !doc.template().placeholders.iter().any(|it| it.takes_arguments());
    let is_certain = match meant {
        _ if injected.is_some() => true,
        // In a sample script, a name in capitals is a blank that the model fills in.
        Meant::Declared(_) => {
            word.setting(doc) != Setting::ShellBlock
                || word.name.text(doc.text).contains(char::is_lowercase)
        }
        Meant::Undeclared(_) if !doc.argument_names().is_empty() => !doc.uses_all_arguments(),
        Meant::All if word.name.text(doc.text).starts_with("ARGUMENT") => {
            is_lost || word.setting(doc) == Setting::ShellBlock
        }
        _ => is_lost && word.setting(doc) == Setting::Prose,
    };
    Finding::new(word.span, message).loud_if(is_certain).fix(fix)
}

/// Only where the name would take the position that the hint gives it.
fn declare(doc: &Document<'_>, name: &str, position: Option<usize>) -> Option<Fix> {
    let mut names: Vec<_> = doc.argument_names().iter().map(|it| it.name.as_str()).collect();
    let is_plain = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    (position.is_none_or(|it| it == names.len()) && names.iter().all(is_plain)).then_some(())?;
    names.push(name);
    let edit = doc.outline().set(doc.text, "arguments", &format!("[{}]", names.join(", ")));
    Some(Fix { automatic: position.is_some(), ..Fix::unsafe_(format!("Declare `{name}`"), [edit]) })
}

/// `$10` is a price, unless it follows `$9` or is called an argument.
fn two_digits(doc: &Document<'_>) -> impl Iterator<Item = Finding> {
    let placeholders = doc.template().placeholders.iter();
    let mut has_nine = None;
    placeholders.filter(|it| it.inert == Some(Inert::SeveralDigits)).filter_map(move |it| {
        let PlaceholderKind::Digit(number @ 10..20) = it.kind else { return None };
        let has_nine = *has_nine.get_or_insert_with(|| doc.numbered_arguments().any(|(_, n)| n == 9));
        let is_called_so = Around::new(doc.text, it.span).has_word("argument tenth eleventh");
        let is_hinted = doc.hint().positions.len() >= number;
        ((has_nine || is_called_so || is_hinted) && !teaches_syntax(doc)).then_some(())?;
        let long = format!("$ARGUMENTS[{number}]");
        let message = format!(
            "{} replaces only a `$` with one digit, so `${number}` stays as written. Write `{long}`.",
            doc.facts().title,
        );
        let fix = Fix::unsafe_(format!("Write `{long}`"), [Edit::replace(it.span, long)]);
        Some(Finding::new(it.span, message).fix(fix))
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    #[test]
    fn invented_forms_become_real_ones() {
        for form in ["{{arg}}", "{{ args }}", "${ARGUMENTS}", "$ARGS", "$arguments", "{args}", "$@"]
        {
            check(
                &RULE,
                &format!("Explain «{form}», all of {form}."),
                &["warning: Write `$ARGUMENTS`"],
            );
            check_fix(&RULE, &format!("Explain {form}."), "Explain $ARGUMENTS.");
        }
        check_fix(&RULE, "Read ${1}.", "Read $0.");
        check(&RULE, "!`ls «${1»:-.}`", &["warning: a variable that is not set"]);
    }

    #[test]
    fn names_must_be_declared_and_spelt_alike() {
        let file = |names, body| {
            format!("---\nargument-hint: <issue> <branch>\narguments: [{names}]\n---\n{body}")
        };
        check_fix(
            &RULE,
            &file("issue", "$issue $branch"),
            &file("issue, branch", "$issue $branch"),
        );
        check_fix(&RULE, &file("issue", "Fix ${issue}"), &file("issue", "Fix $issue"));
        check_fix(&RULE, &file("issue", "Fix $isseu"), &file("issue", "Fix $issue"));
    }

    #[test]
    fn capitals_in_a_sample_script_are_info() {
        let file = |name| format!("---\narguments: [query]\n---\n```sh\nfind «${{{name}}}»\n```");
        check(&RULE, &file("QUERY"), &["info: Write `$query`"]);
        check(&RULE, &file("query"), &["warning: Write `$query`"]);
    }

    #[test]
    fn ten_needs_the_long_form() {
        check_fix(&RULE, "The last argument is $10", "The last argument is $ARGUMENTS[10]");
        check_quiet(&RULE, "Spend $10 on $ARGUMENTS");
    }

    #[test]
    fn quiet_on_other_languages_variables() {
        check_quiet(&RULE, "```sh\nrun \"$@\" ${1:-a}\n```\n```jinja\n{{ input }}\n```");
        check_quiet(&RULE, "---\narguments: $TOPIC\n---\nExplain $TOPIC.");
        check_quiet(&RULE, "Quote `$@`, and set $HOME.");
        check_quiet(&RULE, "!`set -- $ARGUMENTS; echo ${2:-main}`");
        check_quiet(&RULE, "---\nargument-hint: <file>\n---\nFILE: $0\n\nRead $FILE.");
    }
}
