//! Points of one curve, thinned as they arrive.

/// A series holds between half as many buckets and this many: more than a plot has pixels across.
const BUCKETS: usize = 2048;

/// The points of one curve, in constant memory.
///
/// A long curve keeps the first, lowest, highest and last point of each stretch (the M4 reduction),
/// so that no peak is lost. A point that is not finite leaves a gap.
#[derive(Clone, Debug)]
pub struct Series {
    pub(crate) name: String,
    pub(crate) style: Style,
    buckets: Vec<Bucket>,
    /// How many points a bucket stands for.
    stride: u64,
    count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Style {
    Solid,
    Dashed,
    Dots,
}

#[derive(Clone, Copy, Debug)]
struct Point {
    order: u64,
    x: f64,
    y: f64,
}

#[derive(Clone, Copy, Debug)]
struct Bucket {
    /// The first, lowest, highest and last finite point.
    points: Option<[Point; 4]>,
    gap: bool,
}

impl Bucket {
    fn then(self, next: Self) -> Self {
        let points = match (self.points, next.points) {
            (Some([first, low, high, _]), Some([_, next_low, next_high, last])) => Some([
                first,
                if next_low.y < low.y { next_low } else { low },
                if next_high.y > high.y { next_high } else { high },
                last,
            ]),
            (earlier, later) => earlier.or(later),
        };
        Self { points, gap: self.gap || next.gap }
    }
}

impl Series {
    /// A solid line. Series without a name share one colour and stay out of the legend.
    pub fn line(name: impl Into<String>) -> Self {
        Self { name: name.into(), style: Style::Solid, buckets: Vec::new(), stride: 1, count: 0 }
    }

    /// A dashed line, through which another one shows.
    pub fn dashed(name: impl Into<String>) -> Self {
        Self { style: Style::Dashed, ..Self::line(name) }
    }

    /// A dot at each point.
    pub fn dots(name: impl Into<String>) -> Self {
        Self { style: Style::Dots, ..Self::line(name) }
    }

    /// Adds the next point.
    pub fn push(&mut self, x: f64, y: f64) {
        let finite = x.is_finite() && y.is_finite();
        let point = Point { order: self.count, x, y };
        let bucket = Bucket { points: finite.then_some([point; 4]), gap: !finite };
        match self.buckets.last_mut() {
            Some(last) if !self.count.is_multiple_of(self.stride) => *last = last.then(bucket),
            _ => {
                if self.buckets.len() == BUCKETS {
                    self.buckets = self.buckets.chunks(2).map(|two| two[0].then(two[1])).collect();
                    self.stride *= 2;
                }
                self.buckets.push(bucket);
            }
        }
        self.count += 1;
    }

    /// The points kept, in unbroken stretches.
    pub(crate) fn stretches(&self) -> Vec<Vec<(f64, f64)>> {
        let unbroken = self.buckets.split_inclusive(|bucket| bucket.gap);
        let stretches = unbroken.map(|buckets| {
            let mut points: Vec<_> = buckets.iter().filter_map(|b| b.points).flatten().collect();
            points.sort_by_key(|point| point.order);
            points.dedup_by_key(|point| point.order);
            points.iter().map(|point| (point.x, point.y)).collect::<Vec<_>>()
        });
        stretches.filter(|points| !points.is_empty()).collect()
    }
}

impl Extend<(f64, f64)> for Series {
    fn extend<I: IntoIterator<Item = (f64, f64)>>(&mut self, points: I) {
        points.into_iter().for_each(|(x, y)| self.push(x, y));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_series_is_kept_whole_and_breaks_at_nan() {
        let mut series = Series::line("a");
        series.extend([(0.0, 1.0), (1.0, 3.0), (2.0, f64::NAN), (3.0, 2.0)]);
        assert_eq!(series.stretches(), [vec![(0.0, 1.0), (1.0, 3.0)], vec![(3.0, 2.0)]]);
    }

    #[test]
    fn a_long_series_keeps_its_ends_and_peaks_in_order() {
        let y = |i| match i {
            123_457 => 9.0,
            123_458 => -9.0,
            _ => f64::from(i).sin(),
        };
        let mut series = Series::line("a");
        series.extend((0..300_000).map(|i| (f64::from(i), y(i))));
        let [points] = &series.stretches()[..] else { panic!("there is no gap") };
        assert!(points.len() <= 4 * BUCKETS);
        assert!(points.is_sorted_by(|a, b| a.0 < b.0));
        for i in [0, 123_457, 123_458, 299_999] {
            assert!(points.contains(&(f64::from(i), y(i))), "point {i} is lost");
        }
    }
}
