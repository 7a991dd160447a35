//! Works out what the author meant where the text stops making sense.

use super::is_blank;
use crate::diagnostic::{Code, Finding, Span};

/// Operators of other languages, with ours and the advice.
const FOREIGN: [(&str, Option<&str>, &str); 8] = [
    ("&&", Some("and"), "write `and`"),
    ("||", Some("or"), "write `or`"),
    ("!", Some("not "), "write `not`"),
    ("²", Some("^2"), "write a power with `^`"),
    ("³", Some("^3"), "write a power with `^`"),
    ("=", Some("=="), "compare with `==`"),
    ("?", None, "write `if(test, yes, no)`"),
    ("|", None, "write `abs(x)` for an absolute value"),
];

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The place in a value where parsing stopped.
struct Stop<'text> {
    /// The value so far, without trailing blanks.
    before: &'text str,
    before_end: usize,
    /// The rest, without leading blanks.
    after: &'text str,
    /// The first word or character of `after`.
    token: Span,
}

impl<'text> Stop<'text> {
    fn new(text: &'text str, value: Span, offset: usize) -> Self {
        let before = text[value.start..offset].trim_end_matches(is_blank);
        let after = text[offset..value.end].trim_start_matches(is_blank);
        let word = after.len() - after.trim_start_matches(is_word).len();
        let length = word.max(after.chars().next().map_or(0, char::len_utf8));
        let start = value.end - after.len();
        Self {
            before,
            before_end: value.start + before.len(),
            after,
            token: Span::new(start, start + length),
        }
    }

    fn foreign_operator(&self) -> Option<Finding> {
        let (theirs, ours, help) = FOREIGN
            .iter()
            .find(|(theirs, ..)| self.after.starts_with(theirs))?;
        let span = Span::new(self.token.start, self.token.start + theirs.len());
        let diagnostic = Finding::new(
            Code::ForeignSyntax,
            span,
            format!("formulas have no `{theirs}`"),
            *help,
        );
        Some(match ours {
            Some(ours) => diagnostic.fix(span, *ours),
            None => diagnostic,
        })
    }

    /// `Math.log2(x)`.
    fn qualified_name(&self) -> Option<Finding> {
        let module = &self.before[self.before.trim_end_matches(is_word).len()..];
        let member = self.after.strip_prefix('.')?;
        if !module.starts_with(char::is_alphabetic) || !member.starts_with(char::is_alphabetic) {
            return None;
        }
        let span = Span::new(self.before_end - module.len(), self.token.end);
        let message = format!("formulas have no `{module}.`");
        Some(Finding::new(Code::ForeignSyntax, span, message, "write the name alone").fix(span, ""))
    }

    /// `1,000` or `0,5`.
    fn comma_in_number(&self, text: &str) -> Option<Finding> {
        let is_digit = |c: char| c.is_ascii_digit();
        let at = if self.before.ends_with(',') {
            self.before_end - 1
        } else {
            self.token.start
        };
        let (head, tail) = (&text[..at], text[at..].strip_prefix(',')?);
        let tail = tail[..tail.len() - tail.trim_start_matches(|c| is_digit(c) || c == ',').len()]
            .trim_end_matches(',');
        let start = head.trim_end_matches(is_digit).len();
        if start == at || !tail.starts_with(is_digit) {
            return None;
        }
        let span = Span::new(start, at + 1 + tail.len());
        let is_thousands = tail.split(',').all(|group| group.len() == 3) && &head[start..] != "0";
        let (help, separator) = if is_thousands {
            ("group thousands with `_`, or not at all", "_")
        } else {
            ("write decimals with a point", ".")
        };
        let fixed = span.of(text).replace(',', separator);
        Some(
            Finding::new(
                Code::BadNumber,
                span,
                "a number cannot contain a comma",
                help,
            )
            .fix(span, fixed),
        )
    }

    fn missing_operator(&self, text: &str) -> Option<Finding> {
        let token = self.token.of(text);
        let gap = Span::new(self.before_end, self.token.start);
        let mistake =
            |message: &str, help| Finding::new(Code::MissingOperator, self.token, message, help);
        let missing_comma = || {
            let message = format!("expected `,` before `{token}`");
            mistake(&message, "add a comma").fix(Span::at(gap.start), ",")
        };
        if token == "[" && self.before.ends_with(']') {
            return Some(missing_comma());
        }
        if !(token.starts_with(is_word) || token == "(")
            || !self.before.ends_with(|c| is_word(c) || c == ')')
        {
            return None;
        }
        if token.eq_ignore_ascii_case("in") {
            return Some(Finding::new(
                Code::UnexpectedText,
                self.token,
                "this range is incomplete",
                "write `in low..high`",
            ));
        }
        let message = format!("expected an operator before `{token}`");
        let in_list = self.before.rfind('[') > self.before.rfind([']', '(']);
        Some(if in_list {
            missing_comma()
        } else if gap.of(text).contains('\n') {
            let help = "a value goes on until the next `key:`; add an operator, or a colon if this is a key";
            mistake(&message, help)
        } else {
            mistake(&message, "to multiply, write `*`").fix(gap, " * ")
        })
    }
}

/// Text at `offset` that cannot continue the value.
pub fn unexpected(text: &str, value: Span, offset: usize) -> Finding {
    let stop = Stop::new(text, value, offset);
    (stop.foreign_operator())
        .or_else(|| stop.qualified_name())
        .or_else(|| stop.comma_in_number(text))
        .or_else(|| stop.missing_operator(text))
        .unwrap_or_else(|| {
            let token = stop.token.of(text);
            let help = match token {
                ")" | "]" => "it closes nothing here; check that the brackets pair up",
                _ if stop.before.ends_with(',') => "a comma ends a value; put a list in square brackets",
                _ => "a formula is made of numbers, names, functions, `+ - * / % ^`, comparisons and parentheses",
            };
            Finding::new(Code::UnexpectedText, stop.token, format!("unexpected `{}`", token.escape_debug()), help)
        })
}

/// No number, name or bracket at `offset`, where one must be.
pub fn missing_operand(text: &str, value: Span, offset: usize) -> Finding {
    let stop = Stop::new(text, value, offset);
    let help = "write a number, a name or a formula here";
    match stop.before.chars().last() {
        Some('%') => {
            let span = Span::new(stop.before_end - 1, stop.before_end);
            let message = "`%` needs a value after it";
            let help = "`x % y` is a remainder; write 10% as `0.1`";
            Finding::new(Code::MissingValue, span, message, help)
        }
        Some(last) if stop.after.is_empty() => {
            let span = Span::new(stop.before_end - last.len_utf8(), stop.before_end);
            Finding::new(Code::MissingValue, span, "the value ends too early", help)
        }
        _ => stop.foreign_operator().unwrap_or_else(|| {
            let message = format!(
                "expected a value, found `{}`",
                stop.token.of(text).escape_debug()
            );
            Finding::new(Code::MissingValue, stop.token, message, help)
        }),
    }
}

/// A call, group or list that lacks its closing bracket.
pub fn unclosed(text: &str, value: Span, bracketed: Span) -> Finding {
    let stop = Stop::new(text, value, bracketed.end);
    if !stop.after.trim_matches([',', ';', '"']).is_empty() {
        return unexpected(text, value, bracketed.end);
    }
    let opening = bracketed.start + bracketed.of(text).find(['(', '[']).unwrap_or(0);
    let (open, close) = if text[opening..].starts_with('(') {
        ("(", ")")
    } else {
        ("[", "]")
    };
    let message = format!("this `{open}` is never closed");
    Finding::new(
        Code::Unclosed,
        Span::new(opening, opening + 1),
        message,
        format!("add the missing `{close}`"),
    )
}

/// Text that is neither a block nor an import. `import` is the last IMPORT before it.
pub fn stray(text: &str, span: Span, import: Option<Span>) -> Finding {
    let line = span.of(text);
    if line.starts_with('}') {
        let help = "remove it, or look for a `}` too many above";
        return Finding::new(Code::StrayText, span, "this `}` closes nothing", help);
    }
    if import.is_some_and(|import| !text[import.end..span.start].contains('\n')) {
        let help = "give each file an IMPORT of its own, and put a path with spaces in quotes";
        return Finding::new(Code::BadImport, span, "IMPORT takes one name or path", help);
    }
    let message = "this text is outside every block";
    if let [word, _target] = line.split_whitespace().collect::<Vec<_>>()[..]
        && means_import(word)
    {
        let word = Span::new(span.start, span.start + word.len());
        let help = "to bring in another file, write `IMPORT`";
        return Finding::new(Code::BadImport, span, message, help).fix(word, "IMPORT");
    }
    let help =
        "put `key: value` lines inside a block such as `SEARCH { … }`; start a comment with `//`";
    Finding::new(Code::StrayText, span, message, help)
}

/// A slip for IMPORT, or another language's word for it.
fn means_import(word: &str) -> bool {
    let word = word.to_lowercase();
    ["include", "use", "extends"].contains(&word.as_str())
        || strsim::damerau_levenshtein(&word, "import") <= 1
}
