//! Whether a signal has a period, from the times at which it crosses a level.

/// By how much of their mean the longest and the shortest cycle may differ.
const MOST_SPREAD: f64 = 0.5;

/// A swing below this share of the signal's range is taken for noise.
pub const NOISE: f64 = 1e-7;

/// The mean length of a cycle, and by what share of it the longest and the shortest differ.
#[derive(Clone, Copy)]
pub struct Period {
    pub mean: f64,
    pub spread: f64,
}

/// One time in each cycle.
#[derive(Clone, Copy, Default)]
struct Marks {
    count: u64,
    first: f64,
    last: f64,
    shortest: f64,
    longest: f64,
}

impl Marks {
    fn add(&mut self, t: f64) {
        if self.count == 0 {
            (self.first, self.shortest) = (t, f64::INFINITY);
        } else {
            self.shortest = self.shortest.min(t - self.last);
            self.longest = self.longest.max(t - self.last);
        }
        (self.count, self.last) = (self.count + 1, t);
    }

    fn period(&self, least_count: u64) -> Option<Period> {
        let mean = (self.count >= least_count)
            .then(|| (self.last - self.first) / (self.count - 1) as f64)?;
        Some(Period { mean, spread: (self.longest - self.shortest) / mean })
    }
}

/// The crossings of a level so far.
#[derive(Clone, Copy, Default)]
pub struct Crossings {
    rises: Marks,
    /// The middles between a rise and the next fall. Where the level is not quite the one about which a
    /// motion dies away, its rises shift, but these do not.
    crests: Marks,
    is_up: bool,
    /// How far the signal has been from the level: since it last crossed, before the first crossing,
    /// before the latest, and before any.
    swing: f64,
    first_swing: f64,
    last_swing: f64,
    largest_swing: f64,
}

impl Crossings {
    /// Takes note of a distance from the level.
    #[inline]
    pub fn reach(&mut self, distance: f64) {
        self.swing = if distance.abs() > self.swing { distance.abs() } else { self.swing };
    }

    /// Takes note of a crossing by a signal that has had this range, unless it is noise.
    pub fn cross(&mut self, rises: bool, range: f64, time: impl FnOnce() -> f64) {
        let swing = std::mem::take(&mut self.swing);
        if self.first_swing < NOISE * swing {
            *self = Self { first_swing: swing, ..Self::default() };
        }
        (self.last_swing, self.largest_swing) = (swing, self.largest_swing.max(swing));
        let (was_up, is_real) = (self.is_up, swing >= NOISE * range);
        self.is_up = rises && is_real;
        if self.is_up {
            self.rises.add(time());
        } else if was_up && is_real {
            self.crests.add(0.5 * (self.rises.last + time()));
        }
    }

    /// The spacing of the rises, or of the crests where the signal dies away and that is far more even.
    /// None if it is not even, or is that of noise in a signal of this range.
    pub fn period(&self, range: f64) -> Option<Period> {
        let rises = self.rises.period(2).filter(|_| self.largest_swing >= NOISE * range)?;
        let dies_away = self.last_swing < 0.1 * self.largest_swing;
        let is_better =
            |crests: &Period| dies_away && rises.spread > (10.0 * crests.spread).max(1e-6);
        let period = self.crests.period(3).filter(is_better).unwrap_or(rises);
        (period.spread <= MOST_SPREAD).then_some(period)
    }
}
