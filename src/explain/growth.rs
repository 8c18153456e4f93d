//! Times a slow program on one kind of test at rising sizes.

use std::sync::Arc;

use super::Growth;
use super::fit::{FEWEST_POINTS, Fit, Point, fit};
use crate::diagnosis::{Diagnosis, Scale};
use crate::error::JudgeError;
use crate::input::{Format, Recipe};
use crate::language::{Executor, Invocation, Program};
use crate::sandbox::Blob;
use crate::suite::Suite;

/// Seconds above the start-up time from which a run can be told from noise.
const MEASURABLE: f64 = 0.008;

/// With enough points, sizes stop rising once a run takes this share of the time limit.
const ENOUGH: f64 = 0.15;

/// How many sizes are tried between the last that finished and the first that did not.
const REFINEMENTS: usize = 4;

/// Exponents closer than this are the same growth, give or take a logarithm and the caches.
const SAME_GROWTH: f64 = 0.45;

pub struct Stopwatch<'a> {
    suite: &'a Suite,
    format: &'a Format,
    executor: Box<dyn Executor>,
    variable: &'a str,
    full_size: f64,
    limit: f64,
}

/// What timing one recipe showed.
pub enum Timing {
    /// With the hints that say so.
    Explained(Option<Growth>, Vec<Diagnosis>),
    /// It is slow here, but in no regular way.
    Irregular,
    /// It goes from no time at all to past the limit.
    Abrupt,
    /// It is not slow on this kind of test.
    Fast,
}

impl<'a> Stopwatch<'a> {
    pub fn new(suite: &'a Suite, format: &'a Format, program: &Arc<Program>) -> Option<Self> {
        let (variable, full_size) = format.main_size()?;
        let limit = suite.problem.allowance(0).time_for(&program.source.language).as_secs_f64();
        Some(Self {
            suite,
            format,
            executor: suite.toolbox.executor(Arc::clone(program)),
            variable,
            full_size: full_size as f64,
            limit,
        })
    }

    fn input(&self, recipe: &Recipe, size: f64) -> Result<Option<Blob>, JudgeError> {
        let text = self.format.generate(&recipe.scaled(size / self.full_size), self.suite.seed);
        let Some(input) = text.map(|text| Blob::from(text.into_bytes())) else { return Ok(None) };
        Ok(self.suite.objection(&input, None)?.is_none().then_some(input))
    }

    /// Seconds of CPU, or `None` past the time limit. A short run is the best of two.
    fn time(&mut self, recipe: &Recipe, size: f64) -> Result<Option<f64>, JudgeError> {
        let Some(input) = self.input(recipe, size)? else { return Ok(Some(0.0)) };
        let allowance = self.suite.problem.allowance(crate::input::MAX_BYTES as usize / 16);
        let mut once = || {
            let observation = self.executor.execute(Invocation::new(&input, allowance))?;
            Ok::<_, JudgeError>(observation.ended_itself().then_some(observation.cpu.as_secs_f64()))
        };
        match once()? {
            Some(first) if (MEASURABLE..0.25).contains(&first) => {
                Ok(once()?.map(|second| first.min(second)))
            }
            first => Ok(first),
        }
    }

    /// A busy moment can spoil a fit, so times that do not fit are taken once more.
    pub fn explain(&mut self, recipe: &Recipe) -> Result<Timing, JudgeError> {
        match self.measure(recipe)? {
            Timing::Irregular => self.measure(recipe),
            timing => Ok(timing),
        }
    }

    fn measure(&mut self, recipe: &Recipe) -> Result<Timing, JudgeError> {
        // A wide range, as of a number up to 10^18, is climbed in larger steps.
        let step = if self.full_size > 1e7 { 8.0 } else { 2.0 };
        let mut sizes: Vec<f64> = std::iter::successors(Some(self.full_size), |size| {
            Some((size / step).round()).filter(|&size| size >= 2.0)
        })
        .collect();
        sizes.reverse();
        let Some(start_up) = self.time(recipe, sizes[0])? else { return Ok(Timing::Abrupt) };
        let noise = MEASURABLE.max(start_up);

        let (mut points, mut finished, mut too_large): (Vec<Point>, _, _) =
            (Vec::new(), sizes[0], None);
        let mut refinements = 0..REFINEMENTS;
        let mut rising = sizes.into_iter().skip(1);
        while points.len() < FEWEST_POINTS
            || (too_large.is_none()
                && points.last().is_some_and(|last| last.1 < ENOUGH * self.limit))
        {
            let between = |too_large: f64| {
                Some((finished * too_large).sqrt().round())
                    .filter(|&size| finished < size && size < too_large)
            };
            let Some(size) = too_large.map_or_else(
                || rising.next(),
                |too_large| refinements.next().and(between(too_large)),
            ) else {
                break;
            };
            match self.time(recipe, size)? {
                Some(seconds) if seconds - start_up >= noise => {
                    points.push((size, seconds - start_up));
                    finished = size;
                }
                Some(_) => (finished, _) = (size, points.clear()),
                None => too_large = Some(size),
            }
        }

        Ok(match (fit(&points), points.last()) {
            (Fit::Power(exponent), Some(&(size, seconds))) => {
                let seconds = start_up + seconds * (self.full_size / size).powf(exponent);
                if too_large.is_none() && seconds < self.limit / 2.0 {
                    Timing::Fast
                } else {
                    self.describe(recipe, exponent, seconds)?
                }
            }
            (Fit::Explosive, Some(&(size, seconds))) => {
                let (scale, seconds) = (self.scale(recipe), start_up + seconds);
                let hint = Diagnosis::ExplosiveGrowth { scale, size, seconds };
                Timing::Explained(None, vec![hint])
            }
            (_, last)
                if too_large.is_none() && last.is_none_or(|last| last.1 < ENOUGH * self.limit) =>
            {
                Timing::Fast
            }
            (_, None) => Timing::Abrupt,
            _ => Timing::Irregular,
        })
    }

    fn scale(&self, recipe: &Recipe) -> Scale {
        let shape = recipe.trait_shown.map(|shown| shown.to_string());
        Scale { variable: self.variable.to_owned(), full_size: self.full_size, shape }
    }

    fn describe(&self, recipe: &Recipe, exponent: f64, seconds: f64) -> Result<Timing, JudgeError> {
        let (name, size, language) =
            (self.variable, self.full_size, &self.executor.program().source.language);
        let reference_exponent = self.reference_exponent(recipe)?;
        let scale = self.scale(recipe);
        let mut hints =
            vec![Diagnosis::PowerGrowth { scale, exponent, reference_exponent, seconds }];
        if exponent < reference_exponent.unwrap_or(1.0).max(1.0) + SAME_GROWTH
            && self.format.has_sizes()
        {
            hints.push(Diagnosis::SlowSteps { advice: language.fast_io.clone() });
        }
        let tenths = |number: f64| (number * 10.0).round() / 10.0;
        let growth = Growth {
            variable: name.to_owned(),
            exponent: tenths(exponent),
            reference_exponent: reference_exponent.map(tenths),
            size,
            seconds: tenths(seconds),
        };
        Ok(Timing::Explained(Some(growth), hints))
    }

    /// `None` if the reference is too fast, or too irregular, to tell.
    fn reference_exponent(&self, recipe: &Recipe) -> Result<Option<f64>, JudgeError> {
        let time = |size: f64| {
            let Some(input) = self.input(recipe, size)? else { return Ok(0.0) };
            (0..3).try_fold(f64::MAX, |best, _| {
                Ok::<_, JudgeError>(
                    best.min(self.suite.run_reference(&input)?.observation.cpu.as_secs_f64()),
                )
            })
        };
        let start_up = time(1.0)?;
        let mut points = Vec::new();
        for size in [8.0, 4.0, 2.0, 1.0].map(|part| (self.full_size / part).ceil()) {
            let seconds = time(size)? - start_up;
            if seconds > start_up / 2.0 {
                points.push((size, seconds));
            }
        }
        Ok(if let Fit::Power(exponent) = fit(&points) { Some(exponent) } else { None })
    }
}
