//! Seeded parameters and states, over the whole range in which each mechanism makes sense.

use std::array;

use eulagrange_tests::arc::RockingArc;
use eulagrange_tests::groove::Groove;
use eulagrange_tests::wheel::Wheel;

pub struct Random(fastrand::Rng);

/// One source of numbers for each of a thousand trials.
pub fn trials() -> impl Iterator<Item = Random> {
    (0..1000).map(|seed| Random(fastrand::Rng::with_seed(seed)))
}

impl Random {
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.f64()
    }

    /// Angles go more than once round.
    pub fn state<const N: usize>(&mut self) -> [f64; N] {
        array::from_fn(|_| self.between(-4.0, 4.0))
    }

    pub fn groove(&mut self) -> Groove {
        let radius = self.between(0.2, 3.0);
        Groove {
            m: self.between(0.1, 5.0),
            M: self.between(0.5, 10.0),
            R: radius,
            r: radius * self.between(0.05, 0.8),
            k: self.between(10.0, 500.0),
            g: self.between(1.0, 20.0),
        }
    }

    pub fn arc(&mut self) -> RockingArc {
        let outer = self.between(0.5, 2.0);
        let inner = outer * self.between(0.6, 0.95);
        RockingArc {
            M: self.between(0.5, 5.0),
            R_o: outer,
            R_i: inner,
            g: self.between(1.0, 20.0),
            m_r: self.between(0.1, 2.0),
            r: inner * self.between(0.1, 0.4),
            kappa: self.between(0.2, 1.0),
            m_p: self.between(0.05, 1.0),
            l_p: self.between(0.1, 0.5),
            w_p: self.between(0.05, 0.3),
            k: self.between(5.0, 100.0),
            d_s: outer * self.between(1.2, 2.0),
            beta_s: self.between(0.1, 1.0),
            R_a: self.between(inner, outer),
        }
    }

    pub fn wheel(&mut self) -> Wheel {
        let radius = self.between(0.2, 2.0);
        Wheel {
            m: self.between(0.5, 10.0),
            R: radius,
            c: radius * self.between(0.0, 0.9),
            I_C: self.between(0.05, 2.0),
            g: self.between(1.0, 20.0),
        }
    }
}
