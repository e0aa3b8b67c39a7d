//! Ranges of values, their ticks, and the frame that shows them.

use crate::figure::{Anchor, Colour, Figure, Rectangle, TEXT, text_width};

const GRID: Colour = [228, 230, 234];
const FRAME: Colour = [130, 135, 143];
const TICK: f32 = 4.0;
/// Values nearer to zero than this are drawn as zero: tick spacings below it would underflow.
const TINY: f64 = 1e-290;

/// A finite range of values that is not empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    low: f64,
    high: f64,
}

impl Axis {
    /// The range of the finite ones among `values`, widened where they are all alike.
    pub fn over(values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let ends = finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = ends.unwrap_or_default();
        let size = low.abs().max(high.abs());
        match (Self { low, high }) {
            axis if size < TINY => axis.widened(1.0),
            axis if axis.half_width() < 1e-14 * size => axis.widened(0.05 * size),
            axis => axis,
        }
    }

    /// With a margin at both ends.
    pub fn padded(self) -> Self {
        self.widened(0.12 * self.half_width())
    }

    fn widened(self, by: f64) -> Self {
        Self { low: (self.low - by).max(f64::MIN), high: (self.high + by).min(f64::MAX) }
    }

    /// Halved, because the whole width may overflow.
    fn half_width(self) -> f64 {
        self.high / 2.0 - self.low / 2.0
    }

    /// Where `value` lies, from 0 at the low end to 1 at the high one.
    pub fn fraction(self, value: f64) -> f32 {
        ((value / 2.0 - self.low / 2.0) / self.half_width()) as f32
    }

    /// Round values with their labels, at most about `count` of them.
    fn ticks(self, count: f32) -> Vec<(f32, String)> {
        let least = self.half_width() / f64::from(count.max(4.0) / 2.0);
        let decade = least.log10().floor() as i32;
        let value = |digits: i64, exponent: i32| {
            format!("{digits}e{exponent}").parse().unwrap_or(f64::INFINITY)
        };
        let (stride, exponent) = [(1, decade), (2, decade), (5, decade)]
            .into_iter()
            .find(|&(stride, exponent)| value(stride, exponent) >= least)
            .unwrap_or((1, decade + 1));
        let step = value(stride, exponent);
        let size = self.low.abs().max(self.high.abs());
        let multiples = (self.low / step).floor() as i64..=(self.high / step).ceil() as i64;
        let values = multiples.map(|multiple| value(multiple * stride, exponent));
        let label = |value: f64| match value {
            0.0 => "0".to_owned(),
            _ if (1e-3..1e6).contains(&size) => {
                format!("{value:.*}", (-exponent).max(0) as usize).replace('-', "−")
            }
            _ => format!("{value:e}").replace('-', "−"),
        };
        let inside = values.filter(|value| (self.low..=self.high).contains(value));
        inside.map(|value| (self.fraction(value), label(value))).collect()
    }

    /// Ticks for an upright axis so many pixels high.
    pub fn upright(self, height: f32) -> Ticks {
        Ticks(self.ticks(height / (24.0 + height / 24.0)))
    }

    /// Ticks for a level axis so many pixels wide, whose labels do not touch.
    pub fn level(self, width: f32) -> Ticks {
        let room = Ticks(self.ticks(width / 64.0)).label_width() + 24.0;
        Ticks(self.ticks(width / room.max(64.0)))
    }
}

/// Places along an axis, from 0 to 1, with their labels.
pub(crate) struct Ticks(Vec<(f32, String)>);

impl Ticks {
    /// The width of the widest label.
    pub fn label_width(&self) -> f32 {
        self.0.iter().map(|(_, label)| text_width(label, TEXT)).fold(0.0, f32::max)
    }

    /// The room that these ticks and an axis label take beside an area.
    pub fn margin(&self) -> f32 {
        self.label_width() + 48.0
    }
}

impl Figure {
    pub(crate) fn grid(&mut self, area: Rectangle, x: &Ticks, y: &Ticks) {
        for &(at, _) in &x.0 {
            self.rule(area.at(at, 0.0), area.at(at, 1.0), GRID);
        }
        for &(at, _) in &y.0 {
            self.rule(area.at(0.0, at), area.at(1.0, at), GRID);
        }
    }

    pub(crate) fn frame(&mut self, area: Rectangle) {
        let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)];
        self.line(corners.map(|(x, y)| area.at(x, y)).into(), FRAME, 1.0, false);
    }

    pub(crate) fn bottom_axis(&mut self, area: Rectangle, ticks: &Ticks, label: &str) {
        for (at, text) in &ticks.0 {
            let (x, y) = area.at(*at, 0.0);
            self.rule((x, y), (x, y + TICK), FRAME);
            self.text(text, (x, y + 19.0), Anchor::Middle, area.width);
        }
        let (x, y) = area.at(0.5, 0.0);
        self.text(label, (x, y + 40.0), Anchor::Middle, area.width);
    }

    pub(crate) fn left_axis(&mut self, area: Rectangle, ticks: &Ticks, label: &str) {
        self.upright_ticks(area, ticks, 0.0, Anchor::End);
        self.upright_text(label, (24.0, area.at(0.0, 0.5).1), area.height + 16.0);
    }

    pub(crate) fn right_axis(&mut self, area: Rectangle, ticks: &Ticks, label: &str) {
        self.upright_ticks(area, ticks, 1.0, Anchor::Start);
        let (x, y) = area.at(1.0, 0.5);
        self.upright_text(label, (x + ticks.margin() - 16.0, y), area.height);
    }

    /// `side` is 0 for the left and 1 for the right.
    fn upright_ticks(&mut self, area: Rectangle, ticks: &Ticks, side: f32, anchor: Anchor) {
        let outwards = (2.0 * side - 1.0) * TICK;
        for (at, text) in &ticks.0 {
            let (x, y) = area.at(side, *at);
            self.rule((x, y), (x + outwards, y), FRAME);
            self.text(text, (x + 2.0 * outwards, y + 4.5), anchor, f32::INFINITY);
        }
    }

    fn rule(&mut self, from: (f32, f32), to: (f32, f32), colour: Colour) {
        self.line(vec![from, to], colour, 1.0, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64]) -> Vec<String> {
        Axis::over(values.iter().copied()).ticks(5.0).into_iter().map(|tick| tick.1).collect()
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(&[-0.45, 0.45]), ["−0.4", "−0.2", "0", "0.2", "0.4"]);
        assert_eq!(labels(&[0.0, 10.0]), ["0", "2", "4", "6", "8", "10"]);
        assert_eq!(labels(&[0.0, 1.1e-12]), ["0", "5e−13", "1e−12"]);
    }

    #[test]
    fn any_values_get_distinct_ticks() {
        let ranges: [&[f64]; 8] = [
            &[],
            &[f64::NAN, f64::INFINITY],
            &[3.0],
            &[f64::MIN, f64::MAX],
            &[f64::MAX],
            &[0.0, 5e-324],
            &[1.0, 1.0 + f64::EPSILON],
            &[1.0, 1.0 + 1e-13],
        ];
        for values in ranges {
            let labels = labels(values);
            assert!((2..=6).contains(&labels.len()), "{values:?}: {labels:?}");
            assert!(labels.windows(2).all(|two| two[0] != two[1]), "{values:?}: {labels:?}");
        }
    }
}
