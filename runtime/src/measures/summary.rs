//! What is known of one signal, and how a piece of a step adds to it.

use super::period::{Crossings, NOISE, Period};
use super::refine::{LOBATTO, Sample, find_root, integral, maximize};
use super::{Measure, Statistic};
use crate::methods::{Precision, Step};

/// How far from a piece's end its slope is sampled, as a fraction of the piece.
const EDGE: f64 = 1e-6;

/// Which statistics of a signal are worth refining.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// The largest value, and the smallest.
    pub extremes: [bool; 2],
    pub mean: bool,
    /// The level whose crossings give the period.
    pub level: Option<f64>,
    /// Whether the signal is the paired coordinate of its own index.
    pub is_coordinate: bool,
}

impl Needs {
    /// What these measures need of each of `count` signals.
    pub fn of(measures: &[Measure], count: usize) -> Vec<Self> {
        let mut needs = vec![Self::default(); count];
        measures.iter().for_each(|measure| needs[measure.signal].add(measure.statistic));
        needs
    }

    fn add(&mut self, statistic: Statistic) {
        match statistic {
            Statistic::Max => self.extremes[0] = true,
            Statistic::Min => self.extremes[1] = true,
            Statistic::Mean => self.mean = true,
            Statistic::Period => self.level = Some(0.0),
            Statistic::Final => {}
        }
    }
}

/// What is known of a signal so far.
#[derive(Clone)]
pub struct Summary {
    needs: Needs,
    start: f64,
    pub(super) last: Sample,
    /// The largest value of the signal, and of its negative.
    pub records: [Sample; 2],
    integral: f64,
    pub crossings: Crossings,
    /// How often the signal changed between rising and falling.
    reversals: u64,
    rises: bool,
}

impl Summary {
    pub(super) fn new(needs: Needs) -> Self {
        let unknown = Sample { t: f64::NAN, value: f64::NAN };
        Self {
            needs,
            start: f64::NAN,
            last: unknown,
            records: [unknown; 2],
            integral: 0.0,
            crossings: Crossings::default(),
            reversals: 0,
            rises: false,
        }
    }

    pub(super) fn begin(&mut self, t: f64, value: f64) {
        self.records = [value, -value].map(|value| Sample { t, value });
        (self.start, self.last) = (t, self.records[0]);
    }

    pub fn statistic(&self, statistic: Statistic) -> f64 {
        match statistic {
            Statistic::Final => self.last.value,
            _ if self.integral.is_nan() || self.last.value.is_nan() => f64::NAN,
            Statistic::Max => self.records[0].value,
            Statistic::Min => -self.records[1].value,
            Statistic::Mean if self.last.t == self.start => self.last.value,
            Statistic::Mean => self.integral / (self.last.t - self.start),
            Statistic::Period => self.period().map_or(f64::NAN, |period| period.mean),
        }
    }

    pub fn period(&self) -> Option<Period> {
        self.crossings.period(self.range()).filter(|_| !self.integral.is_nan())
    }

    /// What a second run must find: the crossings of the mean, if the period is wanted and is theirs.
    pub fn further_needs(&self) -> Needs {
        let (max, min) = (self.records[0].value, -self.records[1].value);
        let oscillates = self.reversals >= 3 && max - min > 1e-12 * max.abs();
        // A signal that only touches zero passes it by the integration's error.
        let one_sided = max.min(-min) <= NOISE * self.range();
        let about_mean = self.needs.level.is_some() && oscillates && one_sided;
        let level = about_mean.then(|| self.statistic(Statistic::Mean));
        Needs { level, is_coordinate: self.needs.is_coordinate, ..Needs::default() }
    }

    fn range(&self) -> f64 {
        self.records[0].value + self.records[1].value
    }

    /// Whether a piece's samples are too far from a gentle parabola for them to show its shape. The
    /// cubic term alone would pass any number of waves that are symmetric about the middle.
    #[inline]
    pub(super) fn is_unresolved(&self, [a, b, c, d]: [f64; 4]) -> bool {
        let cubic = ((c - b) - LOBATTO * (d - a)).abs();
        let quadratic = ((b + c) - (a + d)).abs();
        cubic.max(0.1 * quadratic) > 0.05 * (self.range() + (d - a).abs()) + 1e-12 * a.abs()
    }

    #[inline]
    fn note_direction(&mut self, rises: bool) {
        self.reversals += u64::from(rises != self.rises);
        self.rises = rises;
    }

    /// Whether this is coordinate `i`, and the ends of the step tell all about it.
    #[inline]
    pub(super) fn ends_suffice(&self, step: &Step, i: usize) -> bool {
        let crosses = |level| (self.last.value < level) != (step.x1[i] < level);
        self.needs.is_coordinate && !self.needs.level.is_some_and(crosses) && step.is_monotonic(i)
    }

    /// Takes in a step whose [ends suffice](Self::ends_suffice), without samples.
    #[inline(always)]
    pub(super) fn extend_by_ends(&mut self, step: &Step, i: usize) {
        let value = step.x1[i];
        for (record, signed) in self.records.iter_mut().zip([value, -value]) {
            if signed > record.value {
                *record = Sample { t: step.t1, value: signed };
            }
        }
        self.integral += step.integral(i);
        self.crossings.reach(value - self.needs.level.unwrap_or(0.0));
        self.note_direction(value > self.last.value);
        self.last = Sample { t: step.t1, value };
    }

    /// Takes in the value after a transition.
    pub(super) fn jump(&mut self, value: f64) {
        let Sample { t, value: before } = self.last;
        for (record, signed) in self.records.iter_mut().zip([value, -value]) {
            if signed > record.value {
                *record = Sample { t, value: signed };
            }
        }
        if let Some(level) = self.needs.level.filter(|_| value != before) {
            self.crossings.reach(before - level);
            if (before < level) != (value < level) {
                self.crossings.cross(before < level, self.range(), || t);
            }
            self.note_direction(value > before);
        }
        self.last.value = value;
    }

    /// Takes in a piece, given its four samples and the signal at any time in it.
    #[inline]
    pub(super) fn extend(
        &mut self,
        samples: [Sample; 4],
        mut f: impl FnMut(f64, Precision) -> f64,
    ) {
        let [first, b, c, last] = samples;
        let width = last.t - first.t;
        let variation = (b.value - first.value).abs()
            + (c.value - b.value).abs()
            + (last.value - c.value).abs();
        // Quicker than `max`. A NaN spoils the integral, and so every statistic, either way.
        let higher = |a: f64, b: f64| if a > b { a } else { b };
        for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
            let record = &mut self.records[side];
            let signed = samples.map(|it| Sample { value: sign * it.value, ..it });
            let [a, b, c, d] = signed.map(|it| it.value);
            let highest = higher(higher(a, b), higher(c, d));
            if self.needs.extremes[side] && highest + 0.5 * variation > record.value {
                update_maximum(record, signed, |t, precision| sign * f(t, precision));
            } else if highest > record.value {
                *record = Sample { value: highest, ..last };
            }
        }
        self.integral += match self.needs.mean {
            true => integral(&mut |t| f(t, Precision::Dense), first, last, self.range() * width),
            false => width * (1.0 / 12.0) * (first.value + last.value + 5.0 * (b.value + c.value)),
        };
        if let Some(level) = self.needs.level {
            for pair in samples.windows(2) {
                let [from, to] =
                    [pair[0], pair[1]].map(|it| Sample { value: it.value - level, ..it });
                self.crossings.reach(from.value);
                if (from.value < 0.0) != (to.value < 0.0) {
                    let time = || find_root(|t| f(t, Precision::Dense) - level, from, to);
                    self.crossings.cross(from.value < 0.0, self.range(), time);
                }
                self.note_direction(to.value > from.value);
            }
        }
        self.last = last;
    }
}

/// The value of each measure, given the summaries of all signals.
pub fn values(measures: &[Measure], summaries: &[Summary]) -> Vec<f64> {
    measures.iter().map(|measure| summaries[measure.signal].statistic(measure.statistic)).collect()
}

/// Raises the record to the maximum of a piece, given its four samples.
fn update_maximum(
    record: &mut Sample,
    [first, b, c, last]: [Sample; 4],
    mut f: impl FnMut(f64, Precision) -> f64,
) {
    // Samples beside the ends show a top that lies between an end and the next sample.
    let edge = EDGE * (last.t - first.t);
    let [early, late] =
        [first.t + edge, last.t - edge].map(|t| Sample { t, value: f(t, Precision::Coarse) });
    let is_bracket =
        |three: &[Sample]| three[1].value > three[0].value && three[1].value >= three[2].value;
    let mut offer =
        |sample: Sample| *record = if sample.value > record.value { sample } else { *record };
    if [first, early, b, c, late, last].windows(3).any(is_bracket) {
        // Coarse samples may misplace the top a little, so dense output picks the bracket again.
        let mut dense = |t| f(t, Precision::Dense);
        let [early, b, c, late] = [early, b, c, late].map(|it| Sample { value: dense(it.t), ..it });
        for three in [first, early, b, c, late, last].windows(3).filter(|three| is_bracket(three)) {
            offer(maximize(&mut dense, three[0], three[1], three[2]));
        }
    }
    offer(last);
}
