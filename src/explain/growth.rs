//! Times a slow program on one kind of test at rising sizes.

use std::sync::Arc;

use super::Growth;
use super::fit::{FEWEST_POINTS, Fit, Point, fit};
use super::scaling::Scaled;
use crate::diagnosis::Diagnosis;
use crate::error::JudgeError;
use crate::language::{Executor, Program};

use crate::suite::Suite;

/// Seconds above the start-up time from which a run can be told from noise.
const MEASURABLE: f64 = 0.008;

/// With enough points, sizes stop rising once a run takes this share of the time limit.
const ENOUGH: f64 = 0.15;

/// How many sizes are tried between the last that finished and the first that did not.
const REFINEMENTS: usize = 4;

/// Exponents closer than this are the same growth, give or take a logarithm and the caches.
const SAME_GROWTH: f64 = 0.45;

pub struct Stopwatch {
    executor: Box<dyn Executor>,
    limit: f64,
}

/// What timing one kind of test showed.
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

impl Stopwatch {
    pub fn new(suite: &Suite, program: &Arc<Program>) -> Self {
        let limit = suite.problem.allowance(0).time_for(&program.source.language).as_secs_f64();
        Self { executor: suite.toolbox.executor(Arc::clone(program)), limit }
    }

    /// Seconds of CPU, or `None` past the time limit. A short run is the best of two.
    fn time(&mut self, test: &dyn Scaled, size: f64) -> Result<Option<f64>, JudgeError> {
        let mut once = || {
            let Some(observation) = test.run(&mut *self.executor, size)? else {
                return Ok(Some(0.0));
            };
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
    pub fn explain(&mut self, test: &dyn Scaled) -> Result<Timing, JudgeError> {
        match self.measure(test)? {
            Timing::Irregular => self.measure(test),
            timing => Ok(timing),
        }
    }

    fn measure(&mut self, test: &dyn Scaled) -> Result<Timing, JudgeError> {
        // A wide range, as of a number up to 10^18, is climbed in larger steps.
        let step = if test.scale().full_size > 1e7 { 8.0 } else { 2.0 };
        let mut sizes: Vec<f64> = std::iter::successors(Some(test.scale().full_size), |size| {
            Some((size / step).round()).filter(|&size| size >= 2.0)
        })
        .collect();
        sizes.reverse();
        let Some(start_up) = self.time(test, sizes[0])? else { return Ok(Timing::Abrupt) };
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
            match self.time(test, size)? {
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
                let seconds = start_up + seconds * (test.scale().full_size / size).powf(exponent);
                if too_large.is_none() && seconds < self.limit / 2.0 {
                    Timing::Fast
                } else {
                    self.describe(test, exponent, seconds)?
                }
            }
            (Fit::Explosive, Some(&(size, seconds))) => {
                let (scale, seconds) = (test.scale().clone(), start_up + seconds);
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

    fn describe(
        &self,
        test: &dyn Scaled,
        exponent: f64,
        seconds: f64,
    ) -> Result<Timing, JudgeError> {
        let (name, size, language) = (
            &test.scale().variable,
            test.scale().full_size,
            &self.executor.program().source.language,
        );
        let reference_exponent = reference_exponent(test)?;
        let scale = test.scale().clone();
        let mut hints =
            vec![Diagnosis::PowerGrowth { scale, exponent, reference_exponent, seconds }];
        if exponent < reference_exponent.unwrap_or(1.0).max(1.0) + SAME_GROWTH
            && test.has_long_input()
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
}

/// `None` if the reference is too fast, or too irregular, to tell.
fn reference_exponent(test: &dyn Scaled) -> Result<Option<f64>, JudgeError> {
    let time = |size: f64| {
        (0..3).try_fold(f64::MAX, |best, _| {
            Ok::<_, JudgeError>(
                best.min(test.run_reference(size)?.map_or(0.0, |run| run.cpu.as_secs_f64())),
            )
        })
    };
    let start_up = time(1.0)?;
    let mut points = Vec::new();
    for size in [8.0, 4.0, 2.0, 1.0].map(|part| (test.scale().full_size / part).ceil()) {
        let seconds = time(size)? - start_up;
        if seconds > start_up / 2.0 {
            points.push((size, seconds));
        }
    }
    Ok(if let Fit::Power(exponent) = fit(&points) { Some(exponent) } else { None })
}
