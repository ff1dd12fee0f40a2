//! The core schema, and what JavaScript makes of the values.

use std::borrow::Cow;

use super::{Node, Value};
use crate::js;

/// What a plain scalar stands for, unless it is a string.
pub(super) fn resolve(text: &str) -> Option<Value> {
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        ".nan" | ".NaN" | ".NAN" => Value::Number(f64::NAN),
        _ => Value::Number(number(text)?),
    })
}

fn number(text: &str) -> Option<f64> {
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix).filter(|digits| !digits.is_empty()) {
            let push = |sum, c: char| Some(sum * f64::from(radix) + f64::from(c.to_digit(radix)?));
            return digits.chars().try_fold(0.0, push);
        }
    }
    match text.strip_prefix(['+', '-']).unwrap_or(text) {
        ".inf" | ".Inf" | ".INF" => text.replace('.', "").parse().ok(),
        digits if digits.starts_with(|c: char| c == '.' || c.is_ascii_digit()) => text.parse().ok(),
        _ => None,
    }
}

fn js_number(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        f64::INFINITY => number.to_string().replace("inf", "Infinity"),
        1e21.. => format!("{number:e}").replace('e', "e+"),
        ..1e-6 => format!("{number:e}"),
        _ => number.to_string(),
    }
}

impl Node {
    /// JavaScript's `String(value)`.
    pub fn to_js_string(&self) -> Cow<'_, str> {
        match &self.value {
            Value::Null => "null".into(),
            Value::Bool(value) => value.to_string().into(),
            Value::Number(number) => js_number(*number).into(),
            Value::String(text) => text.into(),
            Value::List(items) => {
                let items = items.iter().map(|item| match item.value {
                    Value::Null => "".into(),
                    _ => item.to_js_string(),
                });
                items.collect::<Vec<_>>().join(",").into()
            }
            Value::Map(_) => "[object Object]".into(),
        }
    }

    /// Whether it is `true`, `yes`, `on` or `1`, in any letter case, quoted or not.
    pub fn is_truthy(&self) -> bool {
        self.is_one_of(&["true", "yes", "on", "1"])
    }

    /// Whether it is a scalar that reads as one of `words`, letter case and outer spaces aside.
    pub fn is_one_of(&self, words: &[&str]) -> bool {
        let text = self.to_js_string();
        self.is_scalar() && words.iter().any(|word| js::trim(&text).eq_ignore_ascii_case(word))
    }
}
