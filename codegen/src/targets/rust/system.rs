//! The impl of `eulagrange_runtime::System` for a generated model.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Item;

use super::routines::{Routines, inlining};
use super::syntax::{count, ident, items};
use super::taylor;
use crate::program::{ConstraintRow, Program, Role, Source};
use crate::targets::interface::{Returns, argument, methods};

/// What the runtime needs beyond the public methods.
pub const ROLES: [Role; 8] = [
    Role::Switches,
    Role::ConstraintRates,
    Role::ConstraintJacobian,
    Role::Momenta,
    Role::MomentumRates,
    Role::Power,
    Role::LeadingTerms,
    Role::NextTerms,
];

/// The trait's methods that run a routine.
const CALLS: [(Role, &str); 19] = [
    (Role::Rhs, "rhs"),
    (Role::InitialState, "initial_state"),
    (Role::DefaultInputs, "default_inputs"),
    (Role::Margins, "margins"),
    (Role::Switches, "switch_values"),
    (Role::Constraints, "constraints"),
    (Role::ConstraintRates, "constraint_rates"),
    (Role::ConstraintJacobian, "constraint_jacobian"),
    (Role::Project, "project"),
    (Role::MassMatrix, "mass_matrix"),
    (Role::Momenta, "momenta"),
    (Role::MomentumRates, "momentum_rates"),
    (Role::Energy, "energy"),
    (Role::Power, "power"),
    (Role::StateJacobian, "state_jacobian"),
    (Role::InputJacobian, "input_jacobian"),
    (Role::Feedback, "feedback"),
    (Role::LeadingTerms, "leading_terms"),
    (Role::NextTerms, "next_terms"),
];

pub fn system(program: &Program, routines: &mut Routines) -> Vec<Item> {
    let switches = program.routines.get(&Role::Switches).map_or(0, |r| r.tape.results.len());
    let switches = count(switches);
    let present = CALLS.into_iter().filter(|(role, _)| program.routines.contains_key(role));
    let calls = present.map(|(role, name)| {
        let sizes = match methods(program).find(|method| method.role == role) {
            Some(method) => return call(program, role, name, name, rank(method.returns)),
            None => match role {
                Role::Switches => vec![quote!(#switches)],
                Role::ConstraintRates => vec![quote!(NC)],
                Role::ConstraintJacobian => vec![quote!(NC), quote!(NX)],
                Role::Power => vec![],
                Role::LeadingTerms | Role::NextTerms => {
                    vec![count(program.routines[&role].tape.results.len()).into_token_stream()]
                }
                _ => vec![quote!(NQ)],
            },
        };
        let (helper, rank) = (format!("{name}_at"), sizes.len());
        routines.helper(role, &helper, sizes);
        call(program, role, name, &helper, rank)
    });

    let rows = program.constraint_rows.iter().map(|row| match row {
        ConstraintRow::Holonomic => quote!(Holonomic),
        ConstraintRow::Nonholonomic => quote!(Nonholonomic),
        ConstraintRow::Dropped => quote!(Dropped),
    });
    let strict = program.requirements.iter().map(|requirement| requirement.strict);
    let cyclic = program.cyclic.iter().copied().map(count);
    let conserves_energy = program.conserves_energy;
    let recurrence = taylor::recurrence(program);
    items(quote! {
        impl eulagrange_runtime::System for Model<f64> {
            #[inline]
            fn coordinates(&self) -> usize { NQ }
            #[inline]
            fn inputs(&self) -> usize { NU }
            #[inline]
            fn requirements(&self) -> usize { NR }
            #[inline]
            fn switches(&self) -> usize { #switches }
            #[inline]
            fn constraint_rows(&self) -> &[eulagrange_runtime::ConstraintRow] {
                &[#(eulagrange_runtime::ConstraintRow::#rows),*]
            }
            fn start_time(&self) -> f64 { START_TIME }
            fn is_strict(&self, requirement: usize) -> bool {
                let strict: [bool; NR] = [#(#strict),*];
                strict[requirement]
            }
            fn cyclic(&self) -> &[usize] { &[#(#cyclic),*] }
            fn conserves_energy(&self) -> bool { #conserves_energy }
            #recurrence
            #(#calls)*
            fn coordinate_name(&self, coordinate: usize) -> String { COORDINATE_NAMES[coordinate].into() }
            fn requirement_name(&self, requirement: usize) -> String { REQUIREMENT_NAMES[requirement].into() }
            fn constraint_name(&self, row: usize) -> String { CONSTRAINT_NAMES[row].into() }
        }

        #[inline(always)]
        fn sized<S, const N: usize>(slice: &[S]) -> &[S; N] {
            slice.first_chunk().expect("the slice is too short for this model")
        }
    })
}

fn rank(returns: Returns) -> usize {
    super::routines::sizes(returns).len()
}

/// The trait's method `name`, by way of the model's `inherent` one, whose result has `rank` indices.
fn call(program: &Program, role: Role, name: &str, inherent: &str, rank: usize) -> TokenStream {
    let (declared, passed): (Vec<_>, Vec<_>) = (role.arguments().iter())
        .map(|&source| match (source, ident(argument(source))) {
            (Source::Time, t) => (quote!(#t: f64), quote!(#t)),
            (_, slice) => (quote!(#slice: &[f64]), quote!(sized(#slice))),
        })
        .unzip();
    let (name, inherent) = (ident(name), ident(inherent));
    let inline = inlining(Some(role), &program.routines[&role].tape);
    let value = quote!(self.#inherent(#(#passed),*));
    let numbers = match rank {
        0 => return quote!(#inline fn #name(&self, #(#declared),*) -> Option<f64> { Some(#value) }),
        1 => quote!(&#value),
        _ => quote!(#value.as_flattened()),
    };
    let may_be_unknown = matches!(role, Role::MassMatrix | Role::Momenta);
    let (result, known) = may_be_unknown.then(|| (quote!(-> bool), quote!(true))).unzip();
    quote! {
        #inline
        fn #name(&self, #(#declared,)* out: &mut [f64]) #result {
            out.copy_from_slice(#numbers);
            #known
        }
    }
}
