//! Edits to objects that keep their comments, layout and line endings.

use super::{find, member_span, members, parse, quote};
use crate::outline::line_ending;
use crate::yaml::{Field, Node};
use crate::{Edit, Span};

/// `"key": value`, where `value` is JSON.
pub fn member(key: &str, value: &str) -> String {
    format!("{}: {value}", quote(key))
}

/// Makes `member` the last in `object`. `None` if the result would not parse.
pub fn append(text: &str, object: &Node, member: &str) -> Option<Edit> {
    let Some(last) = members(object).last() else {
        return checked(text, Edit::insert(object.span.start + 1, member));
    };
    let tail = text[last.value.span.end..object.span.end - 1].trim_end();
    let gap = gap_before(text, last);
    let new = if tail.trim_start().starts_with(',') {
        format!("{tail}{gap}{member},")
    } else {
        format!(",{tail}{gap}{member}")
    };
    checked(text, Edit::replace(Span::of_slice(tail, text), new))
}

/// Moves the member `key` of `object` in front of `next`, an earlier one.
pub fn move_before(text: &str, object: &Node, key: &str, next: &Field) -> Option<[Edit; 2]> {
    let moved = member_span(find(object, &[key])?).text(text);
    let insertion =
        Edit::insert(next.key_span.start, format!("{moved},{}", gap_before(text, next)));
    Some([insertion, remove(text, object, key)?])
}

/// Takes the member `key` out of `object`. `None` if the result would not parse.
pub fn remove(text: &str, object: &Node, key: &str) -> Option<Edit> {
    let members = members(object);
    let index = members.iter().rposition(|member| member.key == key)?;
    let (start, end) = (members[index].key_span.start, members[index].value.span.end);
    let edit = match (text[end..].trim_start().strip_prefix(','), members[..index].last()) {
        (Some(rest), _) => Edit::delete(Span::new(start, text.len() - rest.trim_start().len())),
        (None, Some(previous)) => {
            let between = text[previous.value.span.end..start].replacen(',', "", 1);
            Edit::replace(Span::new(previous.value.span.end, end), between.trim_end())
        }
        (None, None) => Edit::delete(Span::new(start, end)),
    };
    checked(text, edit)
}

/// A line break and the member's indentation, or a space if it does not start its line.
fn gap_before(text: &str, member: &Field) -> String {
    let before = &text[..member.key_span.start];
    let unindented = before.trim_end_matches([' ', '\t']);
    if unindented.ends_with('\n') {
        format!("{}{}", line_ending(text), &before[unindented.len()..])
    } else {
        " ".to_owned()
    }
}

fn checked(text: &str, edit: Edit) -> Option<Edit> {
    parse(&Edit::apply_all(text, [&edit])).error.is_none().then_some(edit)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, edit: impl Fn(&Node) -> Option<Edit>) -> Option<String> {
        Some(Edit::apply_all(text, &Some(edit(&parse(text).root?)?)))
    }

    #[test]
    fn appending_follows_the_layout() {
        let appended = |text| edited(text, |root| append(text, root, r#""b": 2"#));
        assert_eq!(appended("{}").unwrap(), r#"{"b": 2}"#);
        assert_eq!(appended(r#"{ "a": 1, }"#).unwrap(), r#"{ "a": 1, "b": 2, }"#);
        assert_eq!(
            appended("{\r\n\t\"a\": 1 // one\r\n}").unwrap(),
            "{\r\n\t\"a\": 1, // one\r\n\t\"b\": 2\r\n}"
        );
        assert_eq!(appended(r#"{"a": 1 /* one */,}"#), None);
    }

    #[test]
    fn removing_keeps_comments_and_leaves_no_comma() {
        let text = "{\n  \"a\": 1, // one\n  \"b\": 2\n}";
        let removed = |key| edited(text, |root| remove(text, root, key)).unwrap();
        assert_eq!(removed("a"), "{\n  // one\n  \"b\": 2\n}");
        assert_eq!(removed("b"), "{\n  \"a\": 1 // one\n}");
    }
}
