//! A longer run allocates no more than a short one.

use std::alloc::{self, GlobalAlloc, Layout};
use std::cell::Cell;

use eulagrange_runtime::{Method, Rows, Simulation, System};

use crate::spring::Spring;
use crate::systems::{kepler, rod};
use crate::toy::{Toy, scalar};

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: the system's allocator does all the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { alloc::System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { alloc::System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn assert_steady(system: &impl System, method: Method) {
    let allocations = |until| {
        let before = ALLOCATIONS.get();
        let simulation =
            Simulation::until(until).method(method).rows(Rows::Every(0.07)).audit(true);
        assert_eq!(simulation.run(system, &mut ()).outcome, Ok(()));
        ALLOCATIONS.get() - before
    };
    let short = allocations(20.0);
    assert!(short > 0);
    assert_eq!(allocations(60.0), short);
}

#[test]
fn steps_allocate_nothing() {
    let watched =
        Toy { margin: scalar(|_, x| x[0] - 0.79), switch: scalar(|_, x| x[2]), ..kepler(0.2) };
    for system in [watched, rod(1.0)] {
        for method in [Method::default(), Method::Rk4 { step: 0.02 }, Method::Gauss { step: 0.05 }]
        {
            assert_steady(&system, method);
        }
    }
    assert_steady(&Spring::linear(1.0), Method::Taylor { tolerance: 1e-10 });
}
