//! Reads `only_if`.

use std::cell::RefCell;

use super::formula;
use super::names::Names;
use super::parameters::names_of;
use crate::document::{Entry, Mistake};
use crate::input::condition::{Argument, Condition, Question};
use crate::input::domain::Parameters;
use crate::input::expr::{Expr, Op, Relation};
use crate::text;

/// `questions` are the members of the class, by their indices.
pub fn declare_condition(
    entry: &Entry,
    parameters: &Parameters,
    questions: &[Question],
) -> Vec<Condition> {
    let mut conditions = Vec::new();
    for item in entry.items() {
        let text = item.string().unwrap_or_default().replace("&&", " and ");
        for clause in text.split(" and ").map(str::trim) {
            let reader =
                Reader { names: names_of(&parameters.all), questions, probes: RefCell::default() };
            match reader.clause(clause) {
                Ok(condition) => conditions.push(condition),
                Err(mistake) => item.document.report(Mistake { span: item.span(), ..mistake }),
            }
        }
    }
    conditions
}

struct Reader<'a> {
    names: Names,
    questions: &'a [Question<'a>],
    probes: RefCell<Vec<(usize, Vec<Argument>)>>,
}

fn mistake(message: impl Into<String>) -> Mistake {
    Mistake::new(0..0, message)
}

impl Reader<'_> {
    fn clause(&self, clause: &str) -> Result<Condition, Mistake> {
        if clause.contains(" or ") || clause.contains("||") {
            return Err(mistake("a condition may have `and` and `not`, but no `or`"));
        }
        let negated = clause.strip_prefix("not ").or(clause.strip_prefix('!'));
        let mut text = self.without_calls(negated.unwrap_or(clause))?;
        if !text.contains(['<', '>', '=', '≤', '≥', '≠']) {
            text += " != 0";
        }
        let lookup = |name: &str| match name
            .strip_prefix("_probe")
            .and_then(|index| index.parse::<usize>().ok())
        {
            Some(index) if index < self.probes.borrow().len() => Ok(self.names.len() + index),
            _ if self.names.find(name).is_err() && self.member(name).is_some() => {
                Ok(self.names.len() + self.probe(name, "")?)
            }
            _ => self.names.integer(name),
        };
        let rule = formula::rule(&text, &lookup)?;
        let sum = rule.left.with(Op::Sub, rule.right);
        if rule.sum.is_some() || !self.is_linear(&sum) {
            return Err(mistake(
                "what a method returns may only be added, subtracted, or multiplied by a number",
            ));
        }
        let relation = if negated.is_some() { opposite(rule.relation) } else { rule.relation };
        Ok(Condition { sum, relation, probes: self.probes.take() })
    }

    fn member(&self, name: &str) -> Option<usize> {
        self.questions
            .iter()
            .position(|question| text::plain_name(question.name) == text::plain_name(name))
    }

    /// Puts a name in place of each call of a method.
    fn without_calls(&self, mut text: &str) -> Result<String, Mistake> {
        let mut plain = String::new();
        while let Some((before, after)) = text.split_once('(') {
            let (head, name) = before.split_at(
                before
                    .trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_')
                    .len(),
            );
            let is_own_word =
                ["len", "min", "max"].contains(&name) && !after.trim_start().starts_with(')');
            if name.is_empty() || is_own_word {
                (plain, text) = (format!("{plain}{before}("), after);
                continue;
            }
            let (arguments, rest) =
                after.split_once(')').ok_or_else(|| mistake("a bracket is not closed"))?;
            (plain, text) = (format!("{plain}{head}_probe{}", self.probe(name, arguments)?), rest);
        }
        Ok(plain + text)
    }

    /// Returns its index.
    fn probe(&self, name: &str, arguments: &str) -> Result<usize, Mistake> {
        let known = Vec::from_iter(
            self.questions
                .iter()
                .filter(|question| question.is_numeric)
                .map(|question| question.name),
        );
        let member = self
            .member(name)
            .ok_or_else(|| mistake(format!("there is no method `{name}`")).suggest(name, &known))?;
        let argument = |text: &str| match self.names.find(text) {
            Ok(id) if id % 2 == 0 => Ok(Argument::Parameter(id / 2)),
            _ => formula::formula(text, &|name| self.names.integer(name)).map(Argument::Formula),
        };
        let arguments: Vec<_> = arguments
            .split(',')
            .map(str::trim)
            .filter(|text| !text.is_empty())
            .map(argument)
            .collect::<Result<_, _>>()?;
        let question = &self.questions[member];
        if !question.is_numeric {
            return Err(mistake(format!(
                "`{name}` must return `int` or `bool` to be in a condition"
            )));
        }
        if arguments.len() != question.parameters {
            return Err(mistake(format!(
                "`{name}` takes {}",
                text::count(question.parameters, "argument")
            )));
        }
        let mut probes = self.probes.borrow_mut();
        probes.push((member, arguments));
        Ok(probes.len() - 1)
    }

    fn is_linear(&self, expr: &Expr) -> bool {
        let is_known = |expr: &Expr| expr.vars().iter().all(|&id| id < self.names.len());
        match expr {
            Expr::Binary(Op::Add | Op::Sub, left, right) => {
                self.is_linear(left) && self.is_linear(right)
            }
            Expr::Binary(Op::Mul, left, right) => {
                (is_known(left) && self.is_linear(right))
                    || (is_known(right) && self.is_linear(left))
            }
            Expr::Binary(..) => is_known(expr),
            Expr::Const(_) | Expr::Var(_) => true,
        }
    }
}

fn opposite(relation: Relation) -> Relation {
    match relation {
        Relation::Less => Relation::AtLeast,
        Relation::AtMost => Relation::More,
        Relation::Equal => Relation::Unequal,
        Relation::Unequal => Relation::Equal,
        Relation::AtLeast => Relation::Less,
        Relation::More => Relation::AtMost,
    }
}
