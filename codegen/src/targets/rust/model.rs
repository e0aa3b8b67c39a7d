//! The module's sizes and tables, and `Model` with its public methods.

use quote::quote;
use syn::{ImplItem, Item, ItemImpl, parse_quote};

use super::block::{allow_numbers, float};
use super::routines::{Routines, Signature, sizes};
use super::syntax::{count, describe, doc, ident, items, optional, prose};
use crate::program::{ASSEMBLY_STEPS, Program, Role};
use crate::targets::interface::{Dimension, Method, methods};
use crate::targets::text::comment;

/// The sizes, the tables of names, and the time of the start.
pub fn constants(program: &Program) -> Vec<Item> {
    let optional = optional();
    let tables = Dimension::ALL.map(|dimension| {
        let (size, table, counted) = dimension.words();
        let (size, table, entries) = (ident(size), ident(table), dimension.entries(program));
        let size_doc = doc([format!("The number of {counted}.")]);
        let mut lines = vec![format!("The names of the {counted}.")];
        let is_described = entries.iter().any(|e| e.unit.is_some() || e.description.is_some());
        // Coordinates are described with the state, and parameters with their fields.
        if is_described && !matches!(dimension, Dimension::Coordinates | Dimension::Parameters) {
            lines.extend(entries.iter().map(|entry| format!("- {}", describe(entry))));
        }
        let (table_doc, length) = (doc(lines), count(entries.len()));
        let names = entries.iter().map(|entry| comment(&entry.name));
        quote! {
            #size_doc pub const #size: usize = #length;
            #table_doc pub const #table: [&str; #size] = [#(#names),*];
        }
    });
    let (start, allow) =
        (float(program.start_time), allow_numbers([program.start_time].into_iter()));
    items(quote! {
        pub use self::tables::*;
        #optional
        mod tables {
            #(#tables)*
            /// `t` at the start.
            #allow
            pub const START_TIME: f64 = #start;
        }
    })
}

/// `Model`, its public methods, and the types that they return.
pub fn model(program: &Program, routines: &mut Routines) -> Vec<Item> {
    let optional = optional();
    let mut methods_of: ItemImpl = parse_quote!(#optional impl<S: Real> Model<S> {});
    methods_of.items.push(ImplItem::Fn(routines.constructor()));
    for method in methods(program) {
        methods_of.items.extend(public(program, routines, method));
    }
    let has = |role| program.routines.contains_key(&role);
    if !has(Role::Project) {
        methods_of.items.push(parse_quote! {
            /// `x` as it is, since there are no constraints to drift from.
            pub fn project(&self, _t: S, x: &[S; NX], _u: &[S; NU]) -> [S; NX] {
                *x
            }
        });
    }

    let (allows, fields) = routines.storage();
    let mut all = items(quote! {
        /// The model with one set of parameters. Its state `x` is all coordinates, then all
        /// velocities; `u` is its inputs.
        #[derive(Clone, Debug)]
        #allows
        pub struct Model<S = f64> { #fields }
    });
    if [Role::StateJacobian, Role::InputJacobian, Role::ParameterJacobian].into_iter().all(has) {
        methods_of.items.push(parse_quote! {
            /// All three Jacobians of `rhs`.
            pub fn jacobians(&self, t: S, x: &[S; NX], u: &[S; NU]) -> Jacobians<S> {
                Jacobians {
                    state: self.state_jacobian(t, x, u),
                    inputs: self.input_jacobian(t, x, u),
                    parameters: self.parameter_jacobian(t, x, u),
                }
            }
        });
        all.push(parse_quote! {
            /// The exact derivatives of [`Model::rhs`], with a row for each of its entries.
            #[derive(Clone, Debug, PartialEq)]
            #optional
            pub struct Jacobians<S = f64> {
                /// By the state, at fixed inputs.
                pub state: [[S; NX]; NX],
                /// By the inputs.
                pub inputs: [[S; NU]; NX],
                /// By the parameters, in the order of [`PARAMETER_NAMES`].
                pub parameters: [[S; NP]; NX],
            }
        });
    }
    all.push(Item::Impl(methods_of));
    all
}

fn public(program: &Program, routines: &mut Routines, method: Method) -> Vec<ImplItem> {
    let doc = prose(method.doc);
    if method.role != Role::InitialState || !program.routines.contains_key(&Role::Assemble) {
        let (head, sizes) = (quote!(#doc pub), sizes(method.returns));
        let signature = Signature { head, name: method.name.into(), sizes };
        return vec![ImplItem::Fn(routines.method(method.role, &signature))];
    }

    for (role, name) in [
        (Role::InitialState, "stated_start"),
        (Role::Assemble, "assembly_step"),
        (Role::Assembled, "if_assembled"),
    ] {
        routines.helper(role, name, sizes(method.returns));
    }
    let (free, steps) = (&program.free, count(ASSEMBLY_STEPS));
    let initial_state = parse_quote! {
        #doc
        pub fn initial_state(&self) -> [S; NX] {
            let free = [#(#free),*];
            self.assemble(S::from_f64(START_TIME), &self.stated_start(), &free)
        }
    };
    let assemble = parse_quote! {
        /// The state nearest `guess` that obeys the constraints, moving only the entries that
        /// are `free`. NaN if there is none.
        pub fn assemble(&self, t: S, guess: &[S; NX], free: &[bool; NX]) -> [S; NX] {
            let free = free.map(|free| S::from_f64(f64::from(free)));
            let mut x = *guess;
            for _ in 0..#steps {
                x = self.assembly_step(t, &x, guess, &free);
            }
            self.if_assembled(t, &x)
        }
    };
    vec![initial_state, assemble]
}
