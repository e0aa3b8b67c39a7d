//! Runs on lanes and threads.

use std::ops::{ControlFlow, Mul, Neg};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use eulagrange_runtime::{Batched, LANES, Lanes, Method, Simulation, System, map_in_order};

use crate::close;

/// q'' = −stiffness·q − hardening·t·q³, valid while q + room > 0.
#[derive(Clone, Copy)]
struct Spring<T> {
    stiffness: T,
    hardening: T,
    room: T,
}

impl<T: Copy + Mul<Output = T> + Neg<Output = T> + std::ops::Sub<Output = T>> Spring<T> {
    fn rates(&self, t: T, x: &[T]) -> [T; 2] {
        [x[1], -self.stiffness * x[0] - self.hardening * t * x[0] * x[0] * x[0]]
    }
}

impl System for Spring<f64> {
    fn coordinates(&self) -> usize {
        1
    }
    fn rhs(&self, t: f64, x: &[f64], _: &[f64], rates: &mut [f64]) {
        assert!(t == 0.0 || self.room < f64::MAX, "a plain run left the lanes");
        rates.copy_from_slice(&self.rates(t, x));
    }
    fn requirements(&self) -> usize {
        1
    }
    fn margins(&self, _: f64, x: &[f64], _: &[f64], margins: &mut [f64]) {
        margins[0] = x[0] + self.room;
    }
}

impl Batched for Spring<f64> {
    type Pack = Spring<Lanes>;

    fn pack(springs: [&Self; LANES]) -> Self::Pack {
        let field = |get: fn(&Self) -> f64| Lanes(springs.map(get));
        Spring {
            stiffness: field(|s| s.stiffness),
            hardening: field(|s| s.hardening),
            room: field(|s| s.room),
        }
    }
    fn lane_rhs(pack: &Self::Pack, t: Lanes, x: &[Lanes], rates: &mut [Lanes]) {
        rates.copy_from_slice(&pack.rates(t, x));
    }
    fn lane_margins(pack: &Self::Pack, _: Lanes, x: &[Lanes], margins: &mut [Lanes]) {
        margins[0] = x[0] + pack.room;
    }
}

#[test]
fn plain_runs_stay_on_the_lanes() {
    let frequency = |i: usize| 1.0 + (i * 7 % 13) as f64;
    let member = |i| {
        (Spring { stiffness: frequency(i).powi(2), hardening: 0.0, room: f64::MAX }, [2.0, 0.0])
    };
    for count in [0, 1, 75] {
        let reports = Simulation::until(3.0).batch(count, 1, member);
        assert_eq!(reports.len(), count);
        for (i, report) in reports.iter().enumerate() {
            close(report.x[0], 2.0 * (3.0 * frequency(i)).cos(), 1e-8);
        }
    }
}

#[test]
fn each_run_ends_as_it_would_alone_on_any_threads() {
    // Some blow up, some hit the wall or graze it, and some cannot start.
    let member = |i: usize| {
        let room = [1e300, 1e300, 0.7, 1.0 - 1e-6, -2.0][i % 5];
        let hardening = [0.0, 3.0, -40.0, 0.5, 20.0, 0.0, f64::NAN][i % 7];
        (Spring { stiffness: 1.0 + 0.1 * i as f64, hardening, room }, [1.0, 0.0])
    };
    for method in [Method::Dop853 { tolerance: 1e-8 }, Method::Rk4 { step: 0.05 }] {
        let simulation = Simulation::until(4.0).method(method);
        let reports = simulation.batch(140, 1, member);
        assert_eq!(reports, simulation.batch(140, 3, member));
        assert!(
            (20..120).contains(&reports.iter().filter(|report| report.outcome.is_ok()).count())
        );
        for (i, report) in reports.into_iter().enumerate() {
            let alone =
                simulation.clone().starting_at(0.0, &member(i).1).run(&member(i).0, &mut ());
            assert_eq!(
                (report.outcome, report.x, report.steps, report.rejected),
                (alone.outcome, alone.x, alone.steps, alone.rejected)
            );
        }
    }
}

#[test]
fn results_come_in_order_and_work_stays_close_ahead() {
    let (computed, mut taken) = (AtomicUsize::new(0), Vec::new());
    let square = |i: usize| {
        computed.fetch_add(1, SeqCst);
        i * i
    };
    map_in_order(
        usize::MAX,
        3,
        || square,
        |i, result| {
            taken.push(result);
            if i < 4999 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    );
    assert!(taken.into_iter().eq((0..5000).map(|i| i * i)));
    assert!(computed.into_inner() < 6000);
}

#[test]
#[should_panic(expected = "the seventh")]
fn a_panic_on_a_thread_reaches_the_caller() {
    map_in_order(100, 2, || |i| assert_ne!(i, 7, "the seventh"), |_, ()| ControlFlow::Continue(()));
}
