//! The argument of `--shard`.

use std::ops::Range;
use std::str::FromStr;

/// One of several consecutive parts of a sweep, counted from 1.
#[derive(Clone, Copy)]
pub struct Shard {
    number: usize,
    of: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(number, of)| (number.parse(), of.parse())) {
            Some((Ok(number @ 1..), Ok(of))) if number <= of => Ok(Self { number, of }),
            _ => Err("write I/N with I from 1 to N, such as 3/16"),
        }
    }
}

impl Shard {
    /// Its share of so many runs.
    pub fn runs(self, count: usize) -> Range<usize> {
        let border = |parts: usize| (count as u128 * parts as u128 / self.of as u128) as usize;
        border(self.number - 1)..border(self.number)
    }
}
