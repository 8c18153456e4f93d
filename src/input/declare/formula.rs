//! Parses formulas and rules. Spans count from the start of the text given.

use crate::document::Mistake;
use crate::input::expr::{Expr, Id, Op, Relation};
use crate::input::format::Rule;

/// No declared number may be further from zero.
pub const MAX_MAGNITUDE: i128 = 10_i128.pow(30);

/// It also limits how deeply a formula can nest.
const MAX_LENGTH: usize = 200;

/// Finds the whole number that a name stands for, or says why there is none.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Result<Id, Mistake>;

pub fn formula(text: &str, lookup: Lookup) -> Result<Expr, Mistake> {
    let mut parser = Parser::new(text, lookup)?;
    let expr = parser.sum()?;
    parser.end()?;
    Ok(expr)
}

/// A rule with `sum` set is a cap on a total; the caller numbers those.
pub fn rule(text: &str, lookup: Lookup) -> Result<Rule, Mistake> {
    let mut parser = Parser::new(text, lookup)?;
    let is_sum = parser.eat("sum(");
    let left = parser.sum()?;
    if is_sum {
        parser.expect(")")?;
    }
    let relation = parser.relation()?;
    let right = parser.sum()?;
    parser.end()?;
    if is_sum && !(relation == Relation::AtMost && matches!(right, Expr::Const(_))) {
        return Err(Mistake::new(0..text.len(), "a sum can only be capped by a number")
            .help("write it as in `sum(n) <= 200000`"));
    }
    Ok(Rule { text: text.trim().to_owned(), left, relation, right, sum: is_sum.then_some(0) })
}

/// Reads `12`, `-0.5`, `1e9` or `2.5e-1` in units of the last of `decimals` places.
pub fn numeral(text: &str, decimals: u32) -> Option<i128> {
    let text = text.trim().replace('_', "");
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let shift =
        i64::from(exponent.parse::<i16>().ok()?) + i64::from(decimals) - fraction.len() as i64;
    let scale = 10_i128.checked_pow(u32::try_from(shift.abs()).ok()?)?;
    match shift {
        0.. => digits.checked_mul(scale),
        _ => (digits % scale == 0).then(|| digits / scale),
    }
    .filter(|value| (-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(value))
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && word.chars().all(is_name_letter)
}

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    lookup: Lookup<'a>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, lookup: Lookup<'a>) -> Result<Self, Mistake> {
        if text.len() > MAX_LENGTH {
            return Err(Mistake::new(
                0..text.len(),
                format!("a formula may have at most {MAX_LENGTH} characters"),
            ));
        }
        Ok(Self { text, rest: text.trim_start(), lookup })
    }

    fn position(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn eat(&mut self, token: &str) -> bool {
        let rest = self.rest.strip_prefix(token);
        self.rest = rest.map_or(self.rest, str::trim_start);
        rest.is_some()
    }

    fn eat_any<T: Copy>(&mut self, options: &[(&str, T)]) -> Option<T> {
        options.iter().find(|(token, _)| self.eat(token)).map(|(_, meaning)| *meaning)
    }

    fn expected(&self, what: &str) -> Mistake {
        let width = self.rest.chars().next().map_or(0, char::len_utf8);
        Mistake::new(self.position()..self.position() + width, format!("expected {what}"))
    }

    fn expect(&mut self, token: &str) -> Result<(), Mistake> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn end(&self) -> Result<(), Mistake> {
        if self.rest.is_empty() {
            Ok(())
        } else {
            Err(self.expected("one of `+ - * / % ^`, or the end of the formula"))
        }
    }

    fn relation(&mut self) -> Result<Relation, Mistake> {
        use Relation::*;
        let signs = [
            ("<=", AtMost),
            ("≤", AtMost),
            (">=", AtLeast),
            ("≥", AtLeast),
            ("==", Equal),
            ("!=", Unequal),
            ("≠", Unequal),
            ("<", Less),
            (">", More),
            ("=", Equal),
        ];
        self.eat_any(&signs)
            .ok_or_else(|| self.expected("a comparison: `<`, `<=`, `==`, `!=`, `>=` or `>`"))
    }

    fn sum(&mut self) -> Result<Expr, Mistake> {
        let mut left = self.product()?;
        while let Some(op) = self.eat_any(&[("+", Op::Add), ("-", Op::Sub)]) {
            left = left.with(op, self.product()?);
        }
        Ok(left)
    }

    fn product(&mut self) -> Result<Expr, Mistake> {
        let mut left = self.power()?;
        while let Some(op) = self.eat_any(&[("*", Op::Mul), ("/", Op::Div), ("%", Op::Rem)]) {
            left = left.with(op, self.power()?);
        }
        Ok(left)
    }

    fn power(&mut self) -> Result<Expr, Mistake> {
        if self.eat("-") {
            return Ok(Expr::Const(0).with(Op::Sub, self.power()?));
        }
        let base = self.operand()?;
        Ok(if self.eat("^") || self.eat("**") { base.with(Op::Pow, self.power()?) } else { base })
    }

    fn operand(&mut self) -> Result<Expr, Mistake> {
        if self.eat("(") {
            let inner = self.sum()?;
            self.expect(")")?;
            return Ok(inner);
        }
        if let Some(op) = self.eat_any(&[("min(", Op::Min), ("max(", Op::Max)]) {
            let left = self.sum()?;
            self.expect(",")?;
            let right = self.sum()?;
            self.expect(")")?;
            return Ok(left.with(op, right));
        }
        let start = self.position();
        let is_length = self.eat("len(");
        let word_length = self
            .rest
            .find(|letter| !is_name_letter(letter) && letter != '.')
            .unwrap_or(self.rest.len());
        let word = &self.rest[..word_length];
        if word.is_empty() {
            return Err(self.expected("a number or a name"));
        }
        let span = start..self.position() + word.len();
        self.eat(word);
        let found = if is_length {
            self.expect(")")?;
            (self.lookup)(&format!("len({word})"))
        } else if is_name(word) {
            (self.lookup)(word)
        } else {
            let mistake = || {
                Mistake::new(span.clone(), format!("`{word}` is not a whole number up to 10^30"))
            };
            return numeral(word, 0).map(Expr::Const).ok_or_else(mistake);
        };
        found.map(Expr::Var).map_err(|mistake| Mistake { span, ..mistake })
    }
}
