//! Evenly spaced times, for fixed steps and for rows.

/// Times from a start at a fixed interval, and then the end.
#[derive(Clone, Copy)]
pub struct Grid {
    start: f64,
    /// The interval as a decimal fraction, so that three times 0.1 is 0.3.
    numerator: f64,
    denominator: f64,
    end: f64,
}

impl Grid {
    /// Checks an interval, which messages call `name`.
    pub fn check(name: &str, interval: f64, start: f64, end: f64) -> Result<(), String> {
        if !(interval > 0.0 && interval.is_finite()) {
            return Err(format!("the {name} must be a positive number, not {interval}"));
        }
        let latest = start.abs().max(end.abs());
        if interval < 64.0 * f64::EPSILON * latest {
            return Err(format!("the {name} {interval:e} is lost in the rounding of t = {latest}"));
        }
        Ok(())
    }

    pub fn new(start: f64, interval: f64, end: f64) -> Self {
        let (numerator, denominator) = std::iter::successors(Some(1.0), |power| Some(10.0 * power))
            .take(13)
            .map(|power: f64| ((interval * power).round(), power))
            .find(|(digits, power)| digits / power == interval)
            .unwrap_or((interval, 1.0));
        Self { start, numerator, denominator, end }
    }

    /// The first time later than `t`. One that only rounding parts from the end is the end.
    #[inline]
    pub fn after(&self, t: f64) -> f64 {
        let time = |k: f64| self.start + k * self.numerator / self.denominator;
        let nearest = ((t - self.start) * self.denominator / self.numerator + 0.5) as u64 as f64;
        let next = if time(nearest) > t { time(nearest) } else { time(nearest + 1.0) };
        let rounding = 8.0 * f64::EPSILON * self.start.abs().max(self.end.abs());
        if next < self.end - rounding { next } else { self.end }
    }
}
