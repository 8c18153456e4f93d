//! leastcase beside its peers, on a trivial program.

use crate::contenders::{Contender, Handed};
use crate::goals::{Bound, Goal};
use crate::measure::{Size, interleaved};
use crate::sum::Sum;

/// Prints each contender's median in milliseconds, and returns a way to look it up.
fn race(
    rounds: usize,
    mut sample: impl FnMut(Contender) -> f64,
) -> impl Fn(Contender) -> Option<f64> {
    let present = Contender::present();
    let medians = interleaved(rounds, &present, |contender| 1000.0 * sample(contender));
    let figures: Vec<_> = present.into_iter().zip(medians).collect();
    for (contender, milliseconds) in &figures {
        println!("  {}: {milliseconds:.2} ms", contender.name());
    }
    move |wanted| figures.iter().find(|(who, _)| *who == wanted).map(|(_, figure)| *figure)
}

/// The cost of one more test: the difference of two sizes leaves out start-up and builds.
pub fn cost_per_test(size: Size) -> Vec<Goal> {
    let [few, many] = [size.pick(20, 2), size.pick(1020, 22)].map(Sum::with_tests);
    println!("  the cost of a test, from runs of {} and {}", few.tests, many.tests);
    let cost = race(size.pick(7, 1), |contender| {
        let pass = |sum| contender.pass(sum, Handed::ExecutableWithoutCache);
        (pass(&many) - pass(&few)) / (many.tests - few.tests) as f64
    });
    let ratio = |over, under| Some(cost(over)? / cost(under)?);
    use Contender::{Bare, Bubblewrap, Leastcase, Oj};
    vec![
        Goal::new(
            "cost per test, against a bare spawn",
            Bound::AtMost(1.3),
            "times",
            ratio(Leastcase, Bare),
        ),
        Goal::new(
            "speed per test, against bubblewrap",
            Bound::AtLeast(3.0),
            "times",
            ratio(Bubblewrap, Leastcase),
        ),
        Goal::new(
            "speed per test, against `oj test`",
            Bound::AtLeast(6.0),
            "times",
            ratio(Oj, Leastcase),
        ),
    ]
}

/// The whole process on a problem of one test, which is new each time so that no result is cached.
pub fn first_verdict(size: Size) -> Vec<Goal> {
    let (sum, mut addend) = (Sum::with_tests(1), 1);
    println!("  the time to the first verdict; that of problemtools includes its build");
    // Caches the build.
    Contender::Leastcase.pass(&sum, Handed::SourceWithCache);
    let time = race(size.pick(21, 1), |contender| {
        addend += 1;
        sum.write_tests(addend);
        contender.pass(&sum, Handed::SourceWithCache)
    });
    let measure = "first verdict of a built program, warm";
    vec![Goal::new(measure, Bound::Under(50.0), "ms", time(Contender::Leastcase))]
}
