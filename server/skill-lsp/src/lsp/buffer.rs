//! The text of an open document.

use std::sync::{Arc, OnceLock};

use ropey::Rope;
use skill_lsp_syntax::Unit;
use tower_lsp_server::ls_types::{Position, TextDocumentContentChangeEvent, Uri};

pub struct Buffer {
    /// In the client's spelling.
    pub uri: Uri,
    pub version: i32,
    rope: Rope,
    /// The rope in one piece, made only for versions that something reads.
    text: OnceLock<Arc<str>>,
}

impl Buffer {
    pub fn new(uri: Uri, version: i32, text: &str) -> Self {
        Self { uri, version, rope: Rope::from_str(text), text: OnceLock::new() }
    }

    pub fn text(&self) -> Arc<str> {
        self.text.get_or_init(|| String::from(&self.rope).into()).clone()
    }

    pub fn apply(&mut self, change: &TextDocumentContentChangeEvent, unit: Unit) {
        self.text.take();
        let Some(range) = change.range else {
            self.rope = Rope::from_str(&change.text);
            return;
        };
        let (start, end) = (self.char_at(range.start, unit), self.char_at(range.end, unit));
        self.rope.remove(start.min(end)..start.max(end));
        self.rope.insert(start.min(end), &change.text);
    }

    /// Clamped to the text, to its line and to a whole character.
    fn char_at(&self, position: Position, unit: Unit) -> usize {
        let (number, column) = (position.line as usize, position.character as usize);
        let Some(line) = self.rope.get_line(number) else { return self.rope.len_chars() };
        let ending =
            line.bytes_at(line.len_bytes()).reversed().take_while(|byte| b"\r\n".contains(byte));
        let chars = match unit {
            Unit::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Unit::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
            Unit::Char => column,
        };
        self.rope.line_to_char(number) + chars.min(line.len_chars() - ending.count())
    }
}
