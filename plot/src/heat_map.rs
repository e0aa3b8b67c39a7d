//! A value over two axes, as colours.

use crate::axis::Axis;
use crate::figure::{Colour, Figure, Image, Rectangle, WIDTH};

/// A grid keeps at most so many cells along each axis: about one for each pixel.
const CELLS: usize = 1024;
const HEIGHT: f32 = 560.0;
const MISSING: Colour = [222, 222, 222];
/// Evenly spaced samples of the viridis map (Smith and van der Walt, CC0).
const VIRIDIS: [Colour; 9] = [
    [68, 1, 84],
    [71, 45, 123],
    [59, 82, 139],
    [44, 114, 142],
    [33, 145, 140],
    [40, 174, 128],
    [94, 201, 98],
    [173, 220, 48],
    [253, 231, 37],
];

/// Evenly spaced values, both ends included.
#[derive(Clone, Copy, Debug)]
pub struct Steps {
    /// The first value.
    pub from: f64,
    /// The last value, which may be the smaller.
    pub to: f64,
    /// How many there are.
    pub count: usize,
}

impl Steps {
    fn cells(self) -> usize {
        self.count.clamp(1, CELLS)
    }

    /// The cell of the value with that index, counted from the smallest value.
    fn cell(self, index: usize) -> usize {
        assert!(index < self.count, "index {index} is outside the grid");
        let rank = if self.to < self.from { self.count - 1 - index } else { index };
        (rank as u128 * self.cells() as u128 / self.count as u128) as usize
    }

    /// Each value lies in the middle of its cell.
    fn axis(self) -> Axis {
        match self.count {
            0 | 1 => Axis::over([self.from]),
            count => {
                let half = (self.to / 2.0 - self.from / 2.0) / (count - 1) as f64;
                Axis::over([self.from - half, self.from, self.to, self.to + half])
            }
        }
    }
}

/// Values over two axes, in bounded memory: past 1024 steps, neighbours share a cell.
#[derive(Clone, Debug)]
pub struct Grid {
    x: Steps,
    y: Steps,
    /// Row by row, from the top.
    values: Vec<f64>,
}

impl Grid {
    /// A grid with no values yet.
    pub fn new(x: Steps, y: Steps) -> Self {
        Self { x, y, values: vec![f64::NAN; x.cells() * y.cells()] }
    }

    /// Sets the value at the `i`-th step of x and the `j`-th of y.
    ///
    /// # Panics
    /// If there is no such step.
    pub fn set(&mut self, i: usize, j: usize, value: f64) {
        let row = self.y.cells() - 1 - self.y.cell(j);
        self.values[row * self.x.cells() + self.x.cell(i)] = value;
    }
}

/// Values over two axes as colours, each grid with its colour bar. What is not finite is grey.
#[derive(Clone, Debug, Default)]
pub struct HeatMap {
    /// The heading; may be empty.
    pub title: String,
    /// What the level axis shows.
    pub x_label: String,
    /// What the upright axis shows.
    pub y_label: String,
    /// What the colours show, and their values: one map under the other.
    pub grids: Vec<(String, Grid)>,
}

impl HeatMap {
    /// Lays the plot out.
    pub fn figure(&self) -> Figure {
        const GAP: f32 = 64.0;
        let all = self.grids.len() as f32 * (HEIGHT + GAP) - GAP;
        let (mut figure, mut top) = Figure::titled(&self.title, all);
        for (label, grid) in &self.grids {
            let scale = Axis::over(grid.values.iter().copied());
            let (y_ticks, bar_ticks) = (grid.y.axis().upright(HEIGHT), scale.upright(HEIGHT));
            let left = y_ticks.margin().round();
            let bar_left = (WIDTH - bar_ticks.margin() - 20.0).round();
            let area = Rectangle { left, top, width: bar_left - 20.0 - left, height: HEIGHT };
            let shade = |&v: &f64| if v.is_finite() { colour(scale.fraction(v)) } else { MISSING };
            let pixels = grid.values.iter().map(shade).collect();
            figure.image(area, Image { columns: grid.x.cells(), pixels });
            figure.frame(area);
            figure.left_axis(area, &y_ticks, &self.y_label);
            figure.bottom_axis(area, &grid.x.axis().level(area.width), &self.x_label);

            let bar = Rectangle { left: bar_left, width: 20.0, ..area };
            let pixels = (0..=255u8).rev().map(|level| colour(f32::from(level) / 255.0)).collect();
            figure.image(bar, Image { columns: 1, pixels });
            figure.frame(bar);
            figure.right_axis(bar, &bar_ticks, label);
            top += HEIGHT + GAP;
        }
        figure
    }
}

fn colour(fraction: f32) -> Colour {
    let place = fraction.clamp(0.0, 1.0) * (VIRIDIS.len() - 1) as f32;
    let below = (place as usize).min(VIRIDIS.len() - 2);
    std::array::from_fn(|channel| {
        let [low, high] = [below, below + 1].map(|stop| f32::from(VIRIDIS[stop][channel]));
        (low + (high - low) * (place - below as f32)).round() as u8
    })
}
