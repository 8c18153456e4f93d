//! The names that an `[input]` section declares, known before any declaration is read.

use crate::document::Mistake;
use crate::input::expr::Id;
use crate::text;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Number { decimals: u32 },
    Other,
}

/// Mistakes from here have no span: the caller knows where the name stood.
#[derive(Default)]
pub struct Names {
    all: Vec<(String, Sort)>,
}

impl Names {
    pub fn add(&mut self, name: String, sort: Sort) {
        self.all.push((name, sort));
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn name(&self, id: Id) -> &str {
        &self.all[id].0
    }

    pub fn sort(&self, id: Id) -> Sort {
        self.all[id].1
    }

    pub fn find(&self, name: &str) -> Result<Id, Mistake> {
        self.all.iter().position(|(known, _)| known == name).ok_or_else(|| {
            let help = match text::nearest(name, self.all.iter().map(|(known, _)| known.as_str())) {
                _ if name.starts_with("len(") => "`len` is for a value whose length is `{ min = …, max = … }`".to_owned(),
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => "declare it under [input.values]; a fixed word in the layout goes in double quotes".to_owned(),
            };
            Mistake::new(0..0, format!("`{name}` is not declared")).help(help)
        })
    }

    pub fn integer(&self, name: &str) -> Result<Id, Mistake> {
        let id = self.find(name)?;
        if self.sort(id) != (Sort::Number { decimals: 0 }) {
            return Err(Mistake::new(
                0..0,
                format!("`{name}` is not a whole number, so a formula cannot use it"),
            ));
        }
        Ok(id)
    }
}
