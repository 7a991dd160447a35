//! The second pass: one entry's value.

use super::{
    Expr, ExprKind, Grammar, MAX_NESTING, MAX_OPERATORS, Name, Operator, Pair, Rule, Value,
};
use super::{is_blank, mistakes, span_of};
use crate::diagnostic::{Code, Finding, Span};
use pest::Parser;
use pest::pratt_parser::{Assoc, Op, PrattParser};
use std::sync::LazyLock;

type Parsed<T> = Result<T, Box<Finding>>;

static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(left(Rule::or))
        .op(left(Rule::and))
        .op(Op::prefix(Rule::not))
        .op(left(Rule::less)
            | left(Rule::at_most)
            | left(Rule::greater)
            | left(Rule::at_least)
            | left(Rule::equal)
            | left(Rule::unequal))
        .op(left(Rule::add) | left(Rule::subtract))
        .op(left(Rule::multiply) | left(Rule::divide) | left(Rule::remainder))
        .op(Op::prefix(Rule::negate) | Op::prefix(Rule::plus))
        .op(Op::infix(Rule::power, Assoc::Right))
});

/// Parses the value at `span` of a text whose comments are blanked out.
pub fn parse(text: &str, span: Span, key: &Name) -> Parsed<Value> {
    let missing = || {
        let message = format!("`{}` has no value", key.text);
        Box::new(Finding::new(
            Code::MissingValue,
            key.span,
            message,
            "write a value after the colon",
        ))
    };
    if span.of(text).is_empty() {
        return Err(missing());
    }
    check_limits(span.of(text), key)?;
    let reader = Reader { text, span };
    let root = Grammar::parse(Rule::value, span.of(text))
        .ok()
        .and_then(|mut pairs| pairs.next());
    let (mut expr, mut range) = (None, None);
    for part in root.ok_or_else(missing)?.into_inner() {
        match part.as_rule() {
            Rule::expression => expr = Some(reader.expression(part)?),
            Rule::range => range = reader.expressions(part)?.try_into().ok(),
            _ if part.as_str().is_empty() => {}
            _ => {
                return Err(
                    mistakes::unexpected(text, span, span_of(&part, span.start).start).into(),
                );
            }
        }
    }
    Ok(Value {
        expr: expr.ok_or_else(missing)?,
        range,
    })
}

/// Refuses what would make the parser, or the code that walks its tree, recurse too deeply.
fn check_limits(value: &str, key: &Name) -> Parsed<()> {
    let refuse = |what: String| {
        let help = "split it into several components, or name its parts in a DEFINE block";
        Err(Finding::new(
            Code::Limit,
            key.span,
            format!("`{}` {what}", key.text),
            help,
        )
        .into())
    };
    let mut depth = 0_usize;
    for c in value.chars() {
        depth = (depth + usize::from(matches!(c, '(' | '[')))
            .saturating_sub(usize::from(matches!(c, ')' | ']')));
        if depth > MAX_NESTING {
            return refuse(format!(
                "nests brackets deeper than the limit of {MAX_NESTING}"
            ));
        }
    }
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
    let symbols = value
        .chars()
        .filter(|&c| !is_word(c) && !is_blank(c) && !"()[]".contains(c))
        .count();
    let is_logic = |word: &&str| {
        ["and", "or", "not"]
            .iter()
            .any(|logic| word.eq_ignore_ascii_case(logic))
    };
    if symbols
        + value
            .split(|c: char| !c.is_ascii_alphabetic())
            .filter(is_logic)
            .count()
        > MAX_OPERATORS
    {
        return refuse(format!(
            "is longer than the limit of {MAX_OPERATORS} operators"
        ));
    }
    Ok(())
}

struct Reader<'text> {
    text: &'text str,
    span: Span,
}

impl Reader<'_> {
    fn expression(&self, pair: Pair) -> Parsed<Expr> {
        let operation = |operator, operands: Vec<Expr>, span| Expr {
            kind: ExprKind::Operation(operator, operands),
            span,
        };
        PRECEDENCE
            .map_primary(|operand| self.operand(operand))
            .map_prefix(|sign, operand| {
                let operand: Expr = operand?;
                let span = span_of(&sign, self.span.start).to(operand.span);
                Ok(match sign.as_rule() {
                    Rule::plus => Expr { span, ..operand },
                    rule => operation(operator(rule), vec![operand], span),
                })
            })
            .map_infix(|left, sign, right| {
                let (left, right) = (left?, right?);
                let span = left.span.to(right.span);
                Ok(operation(operator(sign.as_rule()), vec![left, right], span))
            })
            .parse(pair.into_inner())
    }

    fn expressions(&self, pair: Pair) -> Parsed<Vec<Expr>> {
        let parts = pair
            .into_inner()
            .filter(|part| part.as_rule() == Rule::expression);
        parts.map(|part| self.expression(part)).collect()
    }

    fn operand(&self, pair: Pair) -> Parsed<Expr> {
        let span = span_of(&pair, self.span.start);
        let first = pair
            .clone()
            .into_inner()
            .next()
            .unwrap_or_else(|| pair.clone());
        let kind = match pair.as_rule() {
            Rule::number => ExprKind::Number(number(pair.as_str(), span)?),
            Rule::duration => {
                let scale = if pair.as_str().to_lowercase().ends_with("ms") {
                    1.0
                } else {
                    1000.0
                };
                ExprKind::Milliseconds(number(first.as_str(), span)? * scale)
            }
            Rule::name => ExprKind::Name(pair.as_str().into()),
            Rule::ellipsis => ExprKind::Ellipsis,
            Rule::call => {
                let name = Name {
                    text: first.as_str().into(),
                    span: span_of(&first, self.span.start),
                };
                ExprKind::Call(name, self.bracketed(pair)?)
            }
            Rule::group => ExprKind::Group(Box::new(self.bracketed(pair)?.remove(0))),
            Rule::list => ExprKind::List(self.bracketed(pair)?),
            _ => return Err(mistakes::missing_operand(self.text, self.span, span.start).into()),
        };
        Ok(Expr { kind, span })
    }

    fn bracketed(&self, pair: Pair) -> Parsed<Vec<Expr>> {
        let span = span_of(&pair, self.span.start);
        let last = pair.clone().into_inner().last().map(|last| last.as_rule());
        let inside = self.expressions(pair)?;
        match last {
            Some(Rule::close_round | Rule::close_square) => Ok(inside),
            _ => Err(mistakes::unclosed(self.text, self.span, span).into()),
        }
    }
}

fn number(digits: &str, span: Span) -> Parsed<f64> {
    let plain: String = digits
        .chars()
        .filter(|&c| c != '_')
        .map(|c| if c.is_ascii() { c } else { '-' })
        .collect();
    plain
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| {
            Finding::new(
                Code::BadNumber,
                span,
                "this number is too large",
                "numbers go up to about 1e308",
            )
            .into()
        })
}

fn operator(rule: Rule) -> Operator {
    match rule {
        Rule::add => Operator::Add,
        Rule::subtract => Operator::Subtract,
        Rule::multiply => Operator::Multiply,
        Rule::divide => Operator::Divide,
        Rule::remainder => Operator::Remainder,
        Rule::power => Operator::Power,
        Rule::negate => Operator::Negate,
        Rule::less => Operator::Less,
        Rule::at_most => Operator::AtMost,
        Rule::greater => Operator::Greater,
        Rule::at_least => Operator::AtLeast,
        Rule::equal => Operator::Equal,
        Rule::unequal => Operator::Unequal,
        Rule::and => Operator::And,
        Rule::or => Operator::Or,
        Rule::not => Operator::Not,
        _ => unreachable!("the precedence table holds only operators"),
    }
}
