use crate::diagnostic::Span;

#[derive(Debug, Default)]
pub struct File {
    pub blocks: Vec<Block>,
    pub comments: Vec<Span>,
    /// Some text was not understood, so a block that seems missing may be in it.
    pub has_stray_text: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

impl Name {
    /// Keywords may be in any letter case.
    pub fn is(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }
}

#[derive(Debug)]
pub struct Block {
    pub keyword: Name,
    /// The words between the keyword and `{`.
    pub words: Vec<Name>,
    pub entries: Vec<Entry>,
    pub span: Span,
    /// Where its `}` is.
    pub closing: usize,
    /// Some of its text was not understood, so a key that seems missing may be in it.
    pub has_junk: bool,
}

impl Block {
    pub fn header(&self) -> Span {
        self.keyword
            .span
            .to(self.words.last().unwrap_or(&self.keyword).span)
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key.is(key))
    }

    pub fn expr(&self, key: &str) -> Option<&Expr> {
        Some(&self.entry(key)?.value.as_ref()?.expr)
    }
}

#[derive(Debug)]
pub struct Entry {
    pub key: Name,
    /// The `(x, y)` of a definition.
    pub parameters: Option<Vec<Name>>,
    /// `None` if it has a mistake, which is already reported.
    pub value: Option<Value>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Value {
    pub expr: Expr,
    /// The `in low..high` of a parameter.
    pub range: Option<[Expr; 2]>,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Number(f64),
    Milliseconds(f64),
    Name(String),
    Call(Name, Vec<Expr>),
    Operation(Operator, Vec<Expr>),
    Group(Box<Expr>),
    List(Vec<Expr>),
    Ellipsis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Negate,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
    Not,
}

impl Expr {
    pub fn is_word(&self, word: &str) -> bool {
        matches!(&self.kind, ExprKind::Name(name) if name.eq_ignore_ascii_case(word))
    }

    pub fn items(&self) -> Option<&[Self]> {
        match &self.kind {
            ExprKind::List(items) => Some(items),
            _ => None,
        }
    }

    /// Every variable and function named in it.
    pub fn names(&self) -> Vec<(&str, Span)> {
        let (mut names, mut pending) = (Vec::new(), vec![self]);
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::Name(name) => names.push((name.as_str(), expr.span)),
                ExprKind::Call(name, arguments) => {
                    names.push((&name.text, name.span));
                    pending.extend(arguments);
                }
                ExprKind::Operation(_, parts) | ExprKind::List(parts) => pending.extend(parts),
                ExprKind::Group(inner) => pending.push(inner),
                ExprKind::Number(_) | ExprKind::Milliseconds(_) | ExprKind::Ellipsis => {}
            }
        }
        names
    }
}
