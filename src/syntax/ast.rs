//! The syntax tree: what a file says, and where.

use crate::diagnostic::Span;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct File {
    pub imports: Vec<Import>,
    pub blocks: Vec<Block>,
    pub comments: Vec<Span>,
    /// Some text was not understood, so a block that seems missing may be in it.
    pub has_stray_text: bool,
    /// An IMPORT line has a mistake, so a name that seems unknown may be in the file it meant.
    pub has_broken_import: bool,
}

impl File {
    /// The entries of all blocks.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.blocks.iter().flat_map(|block| &block.entries)
    }

    /// The entries of the blocks with this keyword.
    pub fn entries_in(&self, keyword: &str) -> impl Iterator<Item = &Entry> {
        let blocks = self
            .blocks
            .iter()
            .filter(move |own| own.keyword.is(keyword));
        blocks.flat_map(|block| &block.entries)
    }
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

/// An `IMPORT` line.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    /// Its text has no quotes, but its span includes them.
    pub target: Name,
    /// The target is a file's path, not the name of a shipped strategy.
    pub is_path: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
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

    /// The `order` of `COMPONENT lines as order`, or of `TABLE order`.
    pub fn label(&self) -> Option<&Name> {
        if self.keyword.is("TABLE") {
            return self.words.last();
        }
        self.words.get(1..)?.last().filter(|word| !word.is("as"))
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key.is(key))
    }

    pub fn expr(&self, key: &str) -> Option<&Expr> {
        Some(&self.entry(key)?.value.as_ref()?.expr)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub key: Name,
    /// The `(x, y)` of a definition.
    pub parameters: Option<Vec<Name>>,
    /// `None` if it has a mistake, which is already reported.
    pub value: Option<Value>,
    pub span: Span,
}

impl Entry {
    /// The `x` and `y` of `drop(x, y): …`.
    pub fn arguments(&self) -> &[Name] {
        self.parameters.as_deref().unwrap_or_default()
    }

    /// The names in its value and its range, but for its own arguments.
    pub fn free_names(&self) -> impl Iterator<Item = (&str, Span)> {
        let is_free = |name: &str| self.arguments().iter().all(|own| own.text != name);
        let names = self.value.iter().flat_map(Value::names);
        names.filter(move |(name, _)| is_free(name))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub expr: Expr,
    /// The `in low..high` of a parameter.
    pub range: Option<[Expr; 2]>,
}

impl Value {
    /// Every variable and function named in its range, and then in itself.
    pub fn names(&self) -> impl Iterator<Item = (&str, Span)> {
        let exprs = self.range.iter().flatten().chain([&self.expr]);
        exprs.flat_map(Expr::names)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Number(f64),
    Milliseconds(f64),
    Name(String),
    /// A file's name, without its quotes.
    Text(String),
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
    Remainder,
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

    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Self]> {
        match &self.kind {
            ExprKind::List(items) => Some(items),
            _ => None,
        }
    }

    /// The expressions that are directly inside it.
    pub fn children(&self) -> &[Self] {
        match &self.kind {
            ExprKind::Call(_, parts) | ExprKind::Operation(_, parts) | ExprKind::List(parts) => {
                parts
            }
            ExprKind::Group(inner) => std::slice::from_ref(inner),
            _ => &[],
        }
    }

    /// Every variable and function named in it.
    pub fn names(&self) -> Vec<(&str, Span)> {
        let mut names = Vec::new();
        let mut pending = vec![self];
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::Name(name) => names.push((name.as_str(), expr.span)),
                ExprKind::Call(name, _) => names.push((&name.text, name.span)),
                _ => {}
            }
            pending.extend(expr.children());
        }
        names
    }
}
