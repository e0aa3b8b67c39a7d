//! From a polynomial to terms as a person writes them: a constant times what varies, with sums
//! and differences of angles put together again.

use std::collections::BTreeMap;

use eulagrange_language::Function;
use num_rational::BigRational;
use num_traits::One;

use super::kernels::Angle;
use super::{Expanded, Expander, Purpose};
use crate::algebra::{Monomial, Polynomial};
use crate::graph::{Graph, Node};

/// The constant coefficient of each product of things that vary.
pub(crate) type Groups = BTreeMap<Monomial, Polynomial>;

impl Expander {
    pub fn regroup(&mut self, graph: &mut Graph, polynomial: &Polynomial) -> Expanded<Groups> {
        let mut groups = Groups::new();
        for (monomial, coefficient) in
            polynomial.collect(|variable| !graph.is_constant(self.value(variable)))
        {
            if !self.is_zero(&coefficient)? {
                groups.insert(monomial, coefficient);
            }
        }
        while self.merge_once(graph, &mut groups)? {}
        Ok(groups)
    }

    /// A node with the value of those terms.
    pub fn grouped_node(&self, graph: &mut Graph, groups: &Groups) -> Node {
        groups.iter().fold(Node::ZERO, |sum, (monomial, coefficient)| {
            let (varying, constant) =
                (self.term(graph, monomial, BigRational::one()), self.node(graph, coefficient));
            graph.add_product(sum, constant, varying)
        })
    }

    /// Joins two terms into one, if any two can be joined.
    fn merge_once(&mut self, graph: &mut Graph, groups: &mut Groups) -> Expanded<bool> {
        for monomial in groups.keys().cloned().collect::<Vec<_>>() {
            let power = |variable| monomial.get(&variable).copied().unwrap_or(0);
            let cosines: Vec<_> =
                self.angles.iter().copied().filter(|a| power(a.cos) > 0).collect();
            let others: Vec<_> = self
                .angles
                .iter()
                .copied()
                .filter(|b| power(b.cos) > 0 || power(b.sin) > 0)
                .collect();
            for (&a, &b) in cosines.iter().flat_map(|a| others.iter().map(move |b| (a, b))) {
                self.spend(1)?;
                if a.value == b.value {
                    // cos²a − 1 = −sin²a
                    let partner = times(&monomial, [(a.cos, -2)]);
                    if power(a.cos) >= 2
                        && let Some(common) = self.take(groups, &monomial, &partner, -1)?
                    {
                        put(groups, times(&partner, [(a.sin, 2)]), &-&common);
                        return Ok(true);
                    }
                    continue;
                }
                // cos a·cos b ± sin a·sin b = cos(b ∓ a), and cos a·sin b ± sin a·cos b = sin(b ± a)
                for (own, other, is_sine) in [(b.cos, b.sin, false), (b.sin, b.cos, true)] {
                    let rest = times(&monomial, [(a.cos, -1), (own, -1)]);
                    let partner = times(&rest, [(a.sin, 1), (other, 1)]);
                    for sign in [1, -1] {
                        if power(own) > 0
                            && let Some(common) = self.take(groups, &monomial, &partner, sign)?
                        {
                            let (angle, flipped) = self.join(graph, b, a, (sign > 0) == is_sine);
                            let variable = if is_sine { angle.sin } else { angle.cos };
                            let common = if flipped && is_sine { -&common } else { common };
                            put(groups, times(&rest, [(variable, 1)]), &common);
                            return Ok(true);
                        }
                    }
                }
            }
        }
        Ok(false)
    }

    /// Removes what the coefficient of `own` shares with `sign` times that of `partner`.
    fn take(
        &mut self,
        groups: &mut Groups,
        own: &Monomial,
        partner: &Monomial,
        sign: i32,
    ) -> Expanded<Option<Polynomial>> {
        let Some(theirs) = groups.get(partner) else { return Ok(None) };
        let (ours, theirs) = (groups[own].clone(), if sign > 0 { theirs.clone() } else { -theirs });
        if self.is_zero(&(&ours - &theirs))? {
            groups.remove(partner);
            return Ok(groups.remove(own));
        }
        let theirs = theirs.terms();
        let common =
            Polynomial::from_terms(ours.terms().into_iter().filter(|term| theirs.contains(term)));
        put(groups, own.clone(), &-&common);
        put(groups, partner.clone(), &if sign > 0 { -&common } else { common.clone() });
        Ok((!common.is_zero()).then_some(common))
    }

    /// The angle a + b or a − b, and whether its opposite was taken to keep it positive.
    fn join(&mut self, graph: &mut Graph, a: Angle, b: Angle, plus: bool) -> (Angle, bool) {
        let signed =
            |graph: &mut Graph, node: Node, keep: bool| if keep { node } else { graph.neg(node) };
        let second = signed(graph, b.value, plus);
        let sum = graph.add(a.value, second);
        let flipped = graph.is_negative(sum);
        let value = signed(graph, sum, !flipped);
        let [sin, cos] = if self.purpose == Purpose::Code {
            // Six operations are cheaper than another sine and cosine.
            let [sin_a, cos_a, sin_b, cos_b] =
                [a.sin, a.cos, b.sin, b.cos].map(|variable| self.value(variable));
            let (sin_b, minus_sin_b) = (signed(graph, sin_b, plus), signed(graph, sin_b, !plus));
            let sin = graph.dot(&[sin_a, cos_a], &[cos_b, sin_b]);
            [signed(graph, sin, !flipped), graph.dot(&[cos_a, sin_a], &[cos_b, minus_sin_b])]
        } else {
            [Function::Sin, Function::Cos].map(|function| graph.call(function, value))
        };
        (self.angle(value, sin, cos), flipped)
    }
}

pub(crate) fn times(
    monomial: &Monomial,
    powers: impl IntoIterator<Item = (usize, i32)>,
) -> Monomial {
    let mut product = monomial.clone();
    for (variable, power) in powers {
        *product.entry(variable).or_insert(0) += power;
    }
    product.retain(|_, power| *power != 0);
    product
}

fn put(groups: &mut Groups, monomial: Monomial, coefficient: &Polynomial) {
    let sum =
        groups.remove(&monomial).map_or_else(|| coefficient.clone(), |old| &old + coefficient);
    if !sum.is_zero() {
        groups.insert(monomial, sum);
    }
}
