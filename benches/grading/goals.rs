//! The closing table: each figure beside its goal.

pub enum Bound {
    AtMost(f64),
    AtLeast(f64),
    Under(f64),
}

pub struct Goal {
    pub measure: String,
    pub wanted: String,
    pub measured: String,
    /// None where a peer is missing.
    pub is_met: Option<bool>,
}

impl Goal {
    pub fn new(
        measure: impl Into<String>,
        bound: Bound,
        unit: &str,
        figure: impl Into<Option<f64>>,
    ) -> Self {
        let figure = figure.into();
        let (wanted, is_met) = match bound {
            Bound::AtMost(most) => (format!("at most {most}"), figure.map(|it| it <= most)),
            Bound::AtLeast(least) => (format!("at least {least}"), figure.map(|it| it >= least)),
            Bound::Under(limit) => (format!("under {limit}"), figure.map(|it| it < limit)),
        };
        let measured = figure.map_or("no peer".into(), |it| format!("{} {unit}", three_digits(it)));
        Self { measure: measure.into(), wanted: format!("{wanted} {unit}"), measured, is_met }
    }
}

fn three_digits(figure: f64) -> String {
    let decimals = (2.0 - figure.abs().log10().floor()).clamp(0.0, 5.0) as usize;
    format!("{figure:.decimals$}")
}

pub fn print_table(goals: &[Goal]) {
    if !goals.is_empty() {
        println!("\n| measure | goal | measured | met or missed |\n|---|---|---|---|");
    }
    for Goal { measure, wanted, measured, is_met } in goals {
        let outcome = match is_met {
            Some(true) => "met",
            Some(false) => "missed",
            None => "not measured",
        };
        println!("| {measure} | {wanted} | {measured} | {outcome} |");
    }
}
