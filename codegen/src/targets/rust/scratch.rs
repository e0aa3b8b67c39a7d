//! The scratch array `w` of a tape in parts. rustc type-checks a call of its methods much faster than
//! an index, and a large model has nearly as many of them as operations.

use quote::quote;
use syn::{Expr, Item, Stmt};

use super::syntax::{self, count, literal, method, path};

/// The type `Scratch`.
pub fn items() -> Vec<Item> {
    syntax::items(quote! {
        /// The values that the parts of a long routine pass on. Its methods compile faster than indexing.
        struct Scratch<S, const N: usize> {
            slots: [S; N],
        }

        impl<S: Copy, const N: usize> Scratch<S, N> {
            #[inline(always)]
            fn get(&self, slot: usize) -> S {
                self.slots[slot]
            }

            #[inline(always)]
            fn set(&mut self, slot: usize, value: S) {
                self.slots[slot] = value;
            }
        }
    })
}

pub fn get(slot: usize) -> Expr {
    method(path(&["w"]), "get", [literal(count(slot))])
}

pub fn set(slot: usize, value: Expr) -> Stmt {
    let call = method(path(&["w"]), "set", [literal(count(slot)), value]);
    Stmt::Expr(call, Some(Default::default()))
}
