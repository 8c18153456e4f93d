//! Splits a class into shards, puts runs together, and tells two runs apart.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Results;
use crate::grade::Graded;
use crate::judge::Verdict;
use crate::submission::{Platform, Student};

/// One of `count` parts of a class, numbered from 1.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    number: u16,
    count: u16,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('/');
        let shard = parts.and_then(|(number, count)| {
            Some(Shard { number: number.parse().ok()?, count: count.parse().ok()? })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or("write K/N with K from 1 to N, as in 2/8")
    }
}

impl Shard {
    /// Deals the students out in turn, so that each one's results stay together.
    pub fn keep<T>(self, students: &mut Vec<T>) {
        let mut turns = (1..=self.count).cycle();
        students.retain(|_| turns.next() == Some(self.number));
    }

    fn absent(given: &[Shard]) -> Vec<String> {
        let counts: std::collections::BTreeSet<u16> =
            given.iter().map(|shard| shard.count).collect();
        let all = counts
            .into_iter()
            .flat_map(|count| (1..=count).map(move |number| Shard { number, count }));
        all.filter(|shard| !given.contains(shard))
            .map(|shard| format!("{}/{}", shard.number, shard.count))
            .collect()
    }
}

/// A result whose verdict or score differs between two runs.
pub struct Change<'a> {
    pub student: &'a str,
    pub problem: &'a str,
    pub before: Option<&'a Graded>,
    pub after: Option<&'a Graded>,
}

impl Change<'_> {
    /// What else differs, as far as both runs recorded it.
    pub fn causes(&self) -> Vec<&'static str> {
        let Some((before, after)) = self.before.zip(self.after) else { return Vec::new() };
        let (before, after) = (&before.evidence, &after.evidence);
        let differ = |a: &Option<String>, b: &Option<String>| a.is_some() && b.is_some() && a != b;
        let causes = [
            ("source", differ(&before.source_hash, &after.source_hash)),
            ("problem", differ(&before.problem_hash, &after.problem_hash)),
            ("seed", before.seed.zip(after.seed).is_some_and(|(a, b)| a != b)),
            ("toolchain", differ(&before.toolchain, &after.toolchain)),
        ];
        causes.into_iter().filter(|(_, differs)| *differs).map(|(cause, _)| cause).collect()
    }
}

/// A later result stands, unless it says less: nothing was found, or the same source could not
/// be graded.
fn replaces(later: &Graded, earlier: &Graded) -> bool {
    let hashes = [later, earlier].map(|graded| &graded.evidence.source_hash);
    match later.judgement.verdict {
        Verdict::Missing => earlier.judgement.verdict == Verdict::Missing,
        Verdict::JudgeError => hashes[0].is_none() || hashes[0] != hashes[1],
        _ => true,
    }
}

impl Results {
    /// Also returns the shards that are absent. `runs` is not empty.
    pub fn merge(runs: Vec<Results>) -> (Results, Vec<String>) {
        let absent = Shard::absent(&runs.iter().filter_map(|run| run.shard).collect::<Vec<_>>());
        let mut merged = runs.into_iter().reduce(Results::then).expect("there is a run");
        merged.shard.take_if(|_| absent.is_empty());
        merged.complete();
        (merged, absent)
    }

    /// Gives each student the name that `other` has for their id, and no name that is another's there.
    pub fn use_names_of(&mut self, other: &Results) {
        // Moodle numbers the students anew for each assignment.
        let shares_problem = self
            .problems
            .iter()
            .any(|own| other.problems.iter().any(|problem| problem.id == own.id));
        if self.platform != other.platform
            || (self.platform == Some(Platform::Moodle) && !shares_problem)
        {
            return;
        }
        let with_ids = || {
            other.students.iter().filter_map(|student| Some((student.id.as_ref()?, &student.key)))
        };
        let (by_id, taken): (HashMap<_, _>, HashSet<_>) =
            (with_ids().collect(), with_ids().map(|(_, key)| key).collect());
        let new_name = |student: &Student| {
            let id = student.id.as_ref()?;
            let apart = || taken.contains(&student.key).then(|| format!("{} ({id})", student.key));
            Some((student.key.clone(), by_id.get(id).map(|&key| key.clone()).or_else(apart)?))
        };
        let names: HashMap<String, String> = self.students.iter().filter_map(new_name).collect();
        let keys = self.students.iter_mut().map(|student| &mut student.key);
        let keys = keys.chain(self.graded.iter_mut().map(|graded| &mut graded.student));
        for key in keys.chain(self.mistakes.iter_mut().flat_map(|mistake| &mut mistake.students)) {
            names.get(key).inspect(|name| key.clone_from(name));
        }
    }

    fn then(mut self, mut later: Results) -> Results {
        later.use_names_of(&self);
        let key = |graded: &Graded| (graded.student.clone(), graded.problem.clone());
        let mut graded: HashMap<_, _> =
            self.graded.into_iter().map(|graded| (key(&graded), graded)).collect();
        let mut replaced = HashSet::new();
        for result in later.graded {
            if graded.get(&key(&result)).is_none_or(|earlier| replaces(&result, earlier)) {
                replaced.insert(key(&result));
                graded.insert(key(&result), result);
            }
        }
        for mistake in &mut self.mistakes {
            mistake
                .students
                .retain(|student| !replaced.contains(&(student.clone(), mistake.problem.clone())));
        }
        for mistake in later.mistakes {
            match self
                .mistakes
                .iter_mut()
                .find(|own| (&own.problem, &own.input) == (&mistake.problem, &mistake.input))
            {
                Some(own) => own.students.extend(mistake.students),
                None => self.mistakes.push(mistake),
            }
        }
        self.mistakes.retain(|mistake| !mistake.students.is_empty());
        for mistake in &mut self.mistakes {
            mistake.students.sort_by_cached_key(|student| crate::text::natural_key(student));
        }
        let students = self
            .students
            .into_iter()
            .chain(later.students)
            .map(|student| (student.key.clone(), student));
        // A problem that was broken in the later run keeps what the earlier one knew of it.
        later.problems.retain(|problem| {
            problem.max_score.is_some() || self.problems.iter().all(|own| own.id != problem.id)
        });
        let problems = self
            .problems
            .into_iter()
            .chain(later.problems)
            .map(|problem| (problem.id.clone(), problem));
        let mut seen = HashSet::new();
        self.warnings.append(&mut later.warnings);
        self.warnings.retain(|warning| seen.insert(warning.clone()));

        Results {
            isolation: self.isolation.min(later.isolation),
            seed: later.seed,
            platform: later.platform.or(self.platform),
            shard: later.shard.or(self.shard),
            students: students.collect::<BTreeMap<_, _>>().into_values().collect(),
            problems: problems.collect::<BTreeMap<_, _>>().into_values().collect(),
            graded: graded.into_values().collect(),
            mistakes: self.mistakes,
            policy: later.policy,
            warnings: self.warnings,
        }
    }

    pub fn changes_since<'a>(&'a self, earlier: &'a Results) -> Vec<Change<'a>> {
        let mut changes = BTreeMap::new();
        for (is_later, graded) in [(false, earlier), (true, self)]
            .into_iter()
            .flat_map(|(is_later, run)| run.graded.iter().map(move |graded| (is_later, graded)))
        {
            let (student, problem) = (&*graded.student, &*graded.problem);
            let change = changes
                .entry((crate::text::natural_key(student), problem))
                .or_insert(Change { student, problem, before: None, after: None });
            *(if is_later { &mut change.after } else { &mut change.before }) = Some(graded);
        }
        let outcome = |graded: Option<&Graded>| {
            graded.map(|graded| (graded.judgement.verdict, graded.judgement.score))
        };
        changes
            .into_values()
            .filter(|change| outcome(change.before) != outcome(change.after))
            .collect()
    }
}
