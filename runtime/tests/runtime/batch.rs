//! Runs on lanes and threads.

use std::f64::consts::PI;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use eulagrange_runtime::{Lanes, Measure, Method, Simulation, Statistic, map_in_order};

use crate::close;
use crate::spring::Spring;

const ON_LANES: [Method; 2] =
    [Method::Dop853 { tolerance: 1e-10 }, Method::Taylor { tolerance: 1e-10 }];

fn frequency(i: usize) -> f64 {
    1.0 + (i * 7 % 13) as f64
}

fn plain(i: usize) -> Spring<f64> {
    Spring { room: Spring::ON_LANES, ..Spring::linear(frequency(i)) }
}

/// Some blow up, some hit the wall or graze it, and some cannot start.
fn eventful(i: usize) -> Spring<f64> {
    let room = [1e300, 1e300, 0.7, 1.0 - 1e-6, -2.0][i % 5];
    let ageing = [0.0, 3.0, -40.0, 0.5, 20.0, 0.0, f64::NAN][i % 7];
    Spring { stiffness: 1.0 + 0.1 * i as f64, hardening: 0.0, ageing, room }
}

#[test]
fn plain_runs_stay_on_the_lanes() {
    for (method, count) in ON_LANES.into_iter().flat_map(|m| [(m, 0), (m, 1), (m, 75)]) {
        let reports =
            Simulation::until(3.0).method(method).batch(count, 1, |i| (plain(i), [2.0, 0.0]));
        assert_eq!(reports.len(), count);
        for (i, report) in reports.iter().enumerate() {
            close(report.x[0], 2.0 * (3.0 * frequency(i)).cos(), 1e-8);
        }
    }
}

#[test]
fn each_run_ends_as_it_would_alone_on_any_threads() {
    let member = |i| (eventful(i), [1.0, 0.0]);
    for method in
        ON_LANES.into_iter().chain([Method::Dop853 { tolerance: 1e-8 }, Method::Rk4 { step: 0.05 }])
    {
        let simulation = Simulation::until(4.0).method(method);
        let reports = simulation.batch(140, 1, member);
        assert_eq!(reports, simulation.batch(140, 3, member));
        assert!(
            (20..120).contains(&reports.iter().filter(|report| report.outcome.is_ok()).count())
        );
        for (i, report) in reports.into_iter().enumerate() {
            let alone = simulation.run(&eventful(i), &mut ());
            assert_eq!(
                (report.outcome, report.x, report.steps, report.rejected),
                (alone.outcome, alone.x, alone.steps, alone.rejected)
            );
        }
    }
}

/// q, which swings about 0; q², which does not; and q·t.
fn signals<T: Copy + std::ops::Mul<Output = T>>(t: T, x: &[T], signals: &mut [T]) {
    signals.copy_from_slice(&[x[0], x[0] * x[0], x[0] * t]);
}

fn measure_each(
    simulation: &Simulation,
    springs: &[Spring<f64>],
    measures: &[Measure],
) -> Vec<Vec<f64>> {
    let together = |_: &_, t, x: &[Lanes], out: &mut [Lanes]| signals(t, x, out);
    let all = simulation.measure_each(
        springs,
        measures,
        3,
        |_, t, x, _, out| signals(t, x, out),
        together,
    );
    all.into_iter().map(|(values, _)| values).collect()
}

#[test]
fn plain_runs_are_measured_on_the_lanes() {
    use Statistic::*;
    let measures = [(Min, 0), (Period, 0), (Mean, 1), (Final, 2)]
        .map(|(statistic, signal)| Measure { statistic, signal });
    let (springs, until): (Vec<_>, _) = ((0..20).map(plain).collect(), 4.0 * PI);
    for method in ON_LANES {
        let all = measure_each(&Simulation::until(until).method(method), &springs, &measures);
        assert_eq!(all.len(), 20);
        for (i, values) in all.into_iter().enumerate() {
            let expected = [-1.0, 2.0 * PI / frequency(i), 0.5, until];
            values
                .into_iter()
                .zip(expected)
                .for_each(|(value, expected)| close(value, expected, 1e-7));
        }
    }
}

#[test]
fn each_run_is_measured_as_it_would_be_alone() {
    use Statistic::*;
    let springs: Vec<_> = (0..70).map(eventful).collect();
    for (method, signal) in ON_LANES.into_iter().flat_map(|m| [(m, 0), (m, 1), (m, 2)]) {
        let measures =
            [Max, Min, Mean, Final, Period].map(|statistic| Measure { statistic, signal });
        let simulation = Simulation::until(6.0).method(method);
        for (spring, found) in springs.iter().zip(measure_each(&simulation, &springs, &measures)) {
            let (alone, _) =
                simulation.measure(spring, &measures, 3, |t, x, _, out| signals(t, x, out));
            assert_eq!(format!("{found:?}"), format!("{alone:?}"));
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
