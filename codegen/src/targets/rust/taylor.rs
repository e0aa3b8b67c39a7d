//! What the runtime's Taylor method needs of a model, besides the two routines of its recurrence.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::syntax::count;
use crate::program::{Program, Recurrence, Source};

/// `System::recurrence`, if the program has one.
pub fn recurrence(program: &Program) -> Option<TokenStream> {
    let Recurrence { kept, series, sentinels, products } = program.recurrence.as_ref()?;
    let [kept, series, sentinels] = [*kept, *series, *sentinels].map(count);
    let products = products.iter().map(|pair| pair.map(count)).map(|[a, b]| quote!([#a, #b]));
    Some(quote! {
        #[inline(always)]
        fn recurrence(&self) -> Option<eulagrange_runtime::Recurrence<'_>> {
            let products = &[#(#products),*];
            Some(eulagrange_runtime::Recurrence { kept: #kept, series: #series, sentinels: #sentinels, products })
        }
    })
}

/// The length of an array that the routine for the next terms reads.
pub fn length(program: &Program, source: Source) -> TokenStream {
    let Recurrence { kept, products, .. } =
        program.recurrence.as_ref().expect("it has the routine");
    let n = program.coordinates.len();
    let length = if source == Source::Leading { kept + n } else { 3 + 2 * n + products.len() };
    count(length).into_token_stream()
}

/// The methods of `Batched` that run the recurrence.
pub fn lanes() -> TokenStream {
    let lanes = quote!(eulagrange_runtime::Lanes);
    quote! {
        #[inline(always)]
        fn lane_leading_terms(pack: &Self::Pack, t: #lanes, x: &[#lanes], out: &mut [#lanes]) {
            out.copy_from_slice(&pack.leading_terms_at(t, sized(x)));
        }

        #[inline(always)]
        fn lane_next_terms(pack: &Self::Pack, leading: &[#lanes], known: &[#lanes], out: &mut [#lanes]) {
            out.copy_from_slice(&pack.next_terms_at(sized(leading), sized(known)));
        }
    }
}
