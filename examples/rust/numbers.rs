//! One generated module with three kinds of number.

mod dual;
mod rk4;

use dual::Dual;
use eulagrange_generated::{self as real, groove};
use groove::Params;

fn main() {
    println!("f64: theta(10) = {:.9}", rk4::theta(&Params::<f64>::default(), 10.0, 40_000));
    println!("f32: theta(10) = {:.4}", rk4::theta(&Params::<f32>::default(), 10.0, 2_000));

    // A derivative rides along with each number, through the whole run.
    let params = Params { k: Dual(100.0, 1.0), ..Params::default() };
    let Dual(theta, by_k) = rk4::theta(&params, 10.0, 40_000);
    println!("dual: theta(10) = {theta:.9}");
    println!("dual: its derivative by k = {by_k:.9}");
}
