//! Splits a class into parts that are graded apart.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Results;
use crate::store::Key;
use crate::submission::Student;

/// One of `count` parts of a class, numbered from 1. A part of saved results.
#[derive(Clone, Serialize, Deserialize)]
pub struct Shard {
    number: u16,
    count: u16,
    /// A hash of the students that were dealt out. Parts of two lists need not make a whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    class: Option<String>,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(number, count)| {
            Some(Shard { number: number.parse().ok()?, count: count.parse().ok()?, class: None })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or("write K/N with K from 1 to N, as in 2/8")
    }
}

impl Shard {
    /// Deals the students out in turn, so that each one's results stay together.
    pub fn keep(&self, students: &mut Vec<Student>) -> Shard {
        let class = students.iter().fold(Key::of(""), |class, student| class.and(&student.key));
        let mut turns = (1..=self.count).cycle();
        students.retain(|_| turns.next() == Some(self.number));
        Shard { class: Some(class.hex()), ..*self }
    }

    /// The shards that these runs lack, of any class on any problem.
    pub(super) fn absent(runs: &[Results]) -> Vec<String> {
        let mut given: HashMap<_, HashSet<u16>> = HashMap::new();
        for run in runs {
            let Some(shard) = &run.shard else { continue };
            for problem in &run.problems {
                let whole = (shard.count, &shard.class, &problem.id);
                given.entry(whole).or_default().insert(shard.number);
            }
        }
        let mut absent = BTreeSet::new();
        for ((count, ..), numbers) in given {
            let lacking = (1..=count).filter(|number| !numbers.contains(number));
            absent.extend(lacking.map(|number| (count, number)));
        }
        absent.into_iter().map(|(count, number)| format!("{number}/{count}")).collect()
    }
}
