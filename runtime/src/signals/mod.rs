//! Statistics of functions of the motion, taken from dense output in constant memory.

mod refine;
mod summary;
mod tracker;

pub use refine::integral;
pub use summary::{Needs, Summary};
pub use tracker::Tracker;
#[cfg(feature = "batch")]
pub use tracker::sample_times;

/// What to make of a signal over a whole run. NaN if the signal ever is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    /// Its largest value.
    Max,
    /// Its smallest value.
    Min,
    /// Its average over time.
    Mean,
    /// Its last value.
    Final,
    /// The mean spacing of its upward crossings of zero, or of its mean if it never crosses zero.
    /// NaN with fewer than two.
    Period,
}

/// A statistic of one signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measure {
    /// What to take.
    pub statistic: Statistic,
    /// Of which signal, by its index.
    pub signal: usize,
}

/// The value of each measure, given the summaries of all signals.
pub fn values(measures: &[Measure], summaries: &[Summary]) -> Vec<f64> {
    measures.iter().map(|measure| summaries[measure.signal].statistic(measure.statistic)).collect()
}
