use skill_lsp_syntax::{Edit, Span};

use crate::Document;
use crate::fixture::Fixture;

const CONFIG: &str = r#"//- opencode.json
{
  "command": {
    "ship": {
      "template": "Say \"\u00e9\ud83d\ude00\"\nto $1 {file:more.txt} !`a \"b\"`",
      "agent": "plan" // read-only
    }
  }
}
//- more.txt
and $2
"#;

fn with_command<T>(read: impl FnOnce(&Document<'_>, &str) -> T) -> T {
    let fixture = Fixture::new(CONFIG);
    let file = fixture.subject();
    read(&file.documents().nth(1).unwrap(), file.text)
}

fn span_of(part: &str, doc: &Document<'_>) -> Span {
    Span::at(doc.text.find(part).unwrap(), part.len())
}

/// The file after `part` of the command is replaced.
fn replaced(part: &str, new: &str) -> Option<String> {
    with_command(|doc, file| {
        Some(Edit::apply_all(file, [&doc.file_edit(Edit::replace(span_of(part, doc), new))?]))
    })
}

#[test]
fn a_command_reads_as_markdown() {
    with_command(|doc, _| {
        assert_eq!(doc.text, "---\nagent: \"plan\"\n---\nSay \"é😀\"\nto $1 and $2 !`a \"b\"`");
        assert_eq!(doc.field("agent").unwrap().value.as_str(), Some("plan"));
        assert_eq!((doc.invocation().as_str(), doc.first_line()), ("/ship", 2));
    });
}

#[test]
fn spans_land_on_the_json() {
    with_command(|doc, file| {
        let shown = |part| doc.file_span(span_of(part, doc)).text(file);
        assert_eq!(shown("$1"), "$1");
        assert_eq!(shown("😀\"\n"), r#"\ud83d\ude00\"\n"#);
        assert_eq!(shown("!`a \"b\"`"), r#"!`a \"b\"`"#);
        assert_eq!(shown("$2"), "{file:more.txt}");
        assert_eq!(shown("agent"), "agent");
        assert_eq!(doc.file_span(doc.title_span()).text(file), "ship");
    });
}

#[test]
fn every_span_maps_to_whole_characters() {
    with_command(|doc, file| {
        let offsets = || (0..=doc.text.len()).filter(|&at| doc.text.is_char_boundary(at));
        for start in offsets() {
            for end in offsets().filter(|&end| end >= start) {
                assert!(file.get(doc.file_span(Span::new(start, end)).range()).is_some());
            }
        }
    });
}

#[test]
fn offsets_lead_into_the_command() {
    let fixture = Fixture::new(CONFIG);
    let file = fixture.subject();
    for (written, meant) in [("$1", "$1"), ("de00", "😀"), ("lan\"", "lan\""), ("hip", "---")] {
        let (doc, offset) = file.document_at(file.text.find(written).unwrap());
        assert!(doc.text[offset..].starts_with(meant), "{written}");
    }
    assert!(!file.document_at(file.text.find("command").unwrap()).0.is_embedded());
}

#[test]
fn edits_to_the_template_are_escaped() {
    assert!(replaced("$1", "\"$1\"\n").unwrap().contains(r#"to \"$1\"\n {file"#));
    assert_eq!(replaced("$2", "$3"), None);
}

#[test]
fn edits_to_fields_become_json() {
    let line = "agent: \"plan\"\n";
    assert!(replaced("\"plan\"", "build").unwrap().contains(r#""agent": "build" // read-only"#));
    assert!(replaced("agent", "model").unwrap().contains(r#""model": "plan""#));
    assert!(!replaced(line, "").unwrap().contains("agent"));
    let added = replaced(line, &format!("{line}subtask: true\n")).unwrap();
    assert!(added.contains("\"plan\", // read-only\n      \"subtask\": true\n"));
}

#[test]
fn edits_that_json_cannot_express_are_dropped() {
    for new in ["# a comment\nagent", "name: other\nagent", "[agent"] {
        assert_eq!(replaced("agent", new), None);
    }
}
