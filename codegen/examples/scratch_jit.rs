#![allow(missing_docs)]
use eulagrange_codegen::{program::*, run::*};
use std::hint::black_box as bb;
fn cpu() -> f64 {
    std::fs::read_to_string("/proc/thread-self/schedstat")
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse::<f64>()
        .unwrap()
        / 1e6
}
fn main() {
    for a in std::env::args().skip(1) {
        let p: Program = serde_json::from_str(&std::fs::read_to_string(&a).unwrap()).unwrap();
        let ops = p.routines[&Role::Rhs].tape.operations();
        print!("{} ops {ops}", p.name);
        for m in [Machine::new(&p), Machine::compiled(&p, &[Role::Rhs])] {
            let i = m.instance(&m.default_parameters());
            let x = i.initial_state().unwrap();
            let u = i.evaluate(Role::DefaultInputs, Arguments::new(0.0, &x, &[]));
            let mut out = x.clone();
            let t = cpu();
            i.call(Role::Rhs, Arguments::new(0.0, &x, &u), &mut out);
            std::thread::yield_now();
            let c = cpu() - t;
            let n = 50000 / (ops + 20) + 1;
            let best = (0..300)
                .map(|_| {
                    let t = std::time::Instant::now();
                    let mut k = 0;
                    while k < n {
                        k += 1;
                        i.call(Role::Rhs, Arguments::new(0.0, bb(&x), &u), &mut out);
                    }
                    t.elapsed().as_nanos() as f64 / n as f64
                })
                .fold(1e9, f64::min);
            print!(" | first {c:.1} ms, {best:.1} ns");
        }
        println!();
    }
}
