//! Fits a power law to running times.

/// A size and the seconds it took, less the program's start-up.
pub type Point = (f64, f64);

/// Only the largest sizes are fitted, since lower-order terms blur the smaller ones.
const POINTS_FITTED: usize = 4;
pub const FEWEST_POINTS: usize = 3;

/// How far the slope between two neighbouring points may be from the fitted one.
const MAX_WOBBLE: f64 = 0.6;

/// No exercise is meant to have a steeper polynomial solution.
const STEEPEST: f64 = 5.0;

#[derive(Debug, PartialEq)]
pub enum Fit {
    Power(f64),
    /// Faster than any likely power.
    Explosive,
    Poor,
}

/// `points` are in rising order of size.
pub fn fit(points: &[Point]) -> Fit {
    let logs: Vec<Point> = points[points.len().saturating_sub(POINTS_FITTED)..]
        .iter()
        .map(|(size, seconds)| (size.ln(), seconds.ln()))
        .collect();
    if logs.len() >= 2 && slope(&logs) > STEEPEST {
        return Fit::Explosive;
    }
    // The smallest time is the noisiest, so a fit without it is tried too.
    let steady = (0..=logs.len().saturating_sub(FEWEST_POINTS))
        .map(|skipped| &logs[skipped..])
        .find(|logs| {
            logs.len() >= FEWEST_POINTS
                && logs.windows(2).all(|pair| (slope(pair) - slope(logs)).abs() <= MAX_WOBBLE)
        });
    steady.map(slope).filter(|&exponent| exponent > 0.2).map_or(Fit::Poor, Fit::Power)
}

fn slope(points: &[Point]) -> f64 {
    let mean = |of: fn(&Point) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
    let (x, y) = (mean(|point| point.0), mean(|point| point.1));
    let sum = |of: &dyn Fn(&Point) -> f64| points.iter().map(of).sum::<f64>();
    sum(&|point| (point.0 - x) * (point.1 - y)) / sum(&|point| (point.0 - x).powi(2))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timed(sizes: &[f64], seconds: impl Fn(f64) -> f64) -> Fit {
        fit(&sizes.iter().map(|&size| (size, seconds(size))).collect::<Vec<_>>())
    }

    #[test]
    fn gives_a_number_only_for_a_steady_power() {
        let sizes = [1000.0, 2000.0, 4000.0, 8000.0];
        assert!(
            matches!(timed(&sizes, |n| 1e-8 * n * n + 1e-6 * n), Fit::Power(power) if (power - 2.0).abs() < 0.1)
        );
        assert!(
            matches!(timed(&sizes, |n| 1e-6 * n * n.ln()), Fit::Power(power) if (1.0..1.2).contains(&power))
        );
        assert_eq!(timed(&[24.0, 28.0, 30.0], |n| 1e-9 * n.exp2()), Fit::Explosive);
        assert_eq!(timed(&sizes, |n| if n == 4000.0 { 0.9 } else { 0.1 }), Fit::Poor);
        assert_eq!(timed(&sizes, |_| 0.5), Fit::Poor);
        assert_eq!(timed(&sizes[..2], |n| n), Fit::Poor);
    }
}
