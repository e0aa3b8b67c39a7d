//! Polynomials with rational coefficients and powers of either sign, in numbered variables.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use num_rational::BigRational;
use num_traits::{One, Signed};
use symbolica::domains::rational::RationalField;
use symbolica::prelude::{
    EuclideanDomain, Factorize, MultivariatePolynomial, PolyVariable, Q, Ring,
};

use super::{from_engine, to_engine, variable};

/// The power of each variable in a term; none is zero.
pub(crate) type Monomial = BTreeMap<usize, i32>;

type Inner = MultivariatePolynomial<RationalField, i32>;

#[derive(Clone, Debug)]
pub(crate) struct Polynomial(Inner);

impl Polynomial {
    pub fn zero() -> Self {
        Self(Inner::new(&Q, None, variables(0)))
    }

    pub fn one() -> Self {
        Self::number(&BigRational::one())
    }

    pub fn number(value: &BigRational) -> Self {
        Self::from_terms([(Monomial::new(), value.clone())])
    }

    pub fn power(variable: usize, exponent: i32) -> Self {
        Self::monomial((exponent != 0).then_some((variable, exponent)).into_iter().collect())
    }

    pub fn monomial(monomial: Monomial) -> Self {
        Self::from_terms([(monomial, BigRational::one())])
    }

    pub fn from_terms(terms: impl IntoIterator<Item = (Monomial, BigRational)>) -> Self {
        let terms: Vec<_> = terms.into_iter().collect();
        let count = terms.iter().filter_map(|term| term.0.keys().last()).max().map_or(0, |i| i + 1);
        let mut inner = Inner::new(&Q, Some(terms.len()), variables(count));
        for (monomial, coefficient) in &terms {
            let mut exponents = vec![0; inner.nvars()];
            monomial.iter().for_each(|(&i, &power)| exponents[i] = power);
            inner.append_monomial(to_engine(coefficient), &exponents);
        }
        Self(inner)
    }

    /// The terms, in an order that depends on nothing else.
    pub fn terms(&self) -> Vec<(Monomial, BigRational)> {
        let term = |i| (self.powers(i).collect(), from_engine(&self.0.coefficients[i]));
        (0..self.len()).rev().map(term).collect()
    }

    pub fn len(&self) -> usize {
        self.0.nterms()
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// The lowest and highest power of each variable that appears.
    pub fn degrees(&self) -> BTreeMap<usize, (i32, i32)> {
        let mut ranges = vec![(i32::MAX, i32::MIN); self.0.nvars()];
        for i in 0..self.len() {
            for (range, &power) in ranges.iter_mut().zip(self.0.exponents(i)) {
                *range = (range.0.min(power), range.1.max(power));
            }
        }
        ranges.into_iter().enumerate().filter(|&(_, (low, high))| low < 0 || high > 0).collect()
    }

    /// The coefficient of each monomial in the chosen variables.
    pub fn collect(&self, chosen: impl Fn(usize) -> bool) -> BTreeMap<Monomial, Self> {
        let mut groups = BTreeMap::new();
        for i in 0..self.len() {
            let monomial: Monomial =
                self.powers(i).filter(|&(variable, _)| chosen(variable)).collect();
            let mut rest = self.0.exponents(i).to_vec();
            monomial.keys().for_each(|&variable| rest[variable] = 0);
            let group = groups.entry(monomial).or_insert_with(|| Self(self.0.zero()));
            group.0.append_monomial(self.0.coefficients[i].clone(), &rest);
        }
        groups
    }

    /// One over a polynomial of one term.
    pub fn inverse(&self) -> Option<Self> {
        let [(monomial, coefficient)] = <[_; 1]>::try_from(self.terms()).ok()?;
        let monomial = monomial.into_iter().map(|(variable, power)| (variable, -power)).collect();
        Some(Self::from_terms([(monomial, coefficient.recip())]))
    }

    /// A single term, times a rest that has no negative power, no common factor and a positive
    /// first term. The polynomial must not be zero.
    pub fn content(&self) -> (Self, Self) {
        let common = self.degrees().into_iter().filter(|entry| entry.1.0 != 0);
        let monomial = common.map(|(variable, (low, _))| (variable, low)).collect();
        let size =
            from_engine(&self.0.coefficients.iter().fold(Q.zero(), |common, c| Q.gcd(&common, c)))
                .abs();
        let number = if self.0.lcoeff().is_negative() { -size } else { size };
        let content = Self::from_terms([(monomial, number)]);
        let rest = self * &content.inverse().expect("the content is one term");
        (content, rest)
    }

    /// A single term, and irreducible factors with their powers. The polynomial must not be zero.
    pub fn factor(&self) -> (Self, Vec<(Self, i32)>) {
        let (content, rest) = self.content();
        // Factoring is slow, and what is linear in a variable that one term alone holds has no factor.
        let alone = |&(variable, (_, high)): &(usize, (i32, i32))| {
            high == 1
                && (0..rest.len()).filter(|&i| rest.0.exponents(i)[variable] != 0).count() == 1
        };
        if rest.len() == 1 {
            return (content, Vec::new());
        } else if rest.degrees().into_iter().any(|entry| alone(&entry)) {
            return (content, vec![(rest, 1)]);
        }
        let mut compact = rest.0.map_exp(|&power| power as u16);
        compact.condense();
        let mut factors = Vec::new();
        for (factor, power) in compact.factor().into_iter().filter(|(f, _)| !f.is_constant()) {
            let factor =
                factor.rearrange_with_growth(&rest.0.variables).expect("no variable is new");
            // Factors without content multiply to a rest without content, so nothing is lost here.
            factors
                .push((Self(factor.map_exp(|&power| i32::from(power))).content().1, power as i32));
        }
        factors.sort_by_cached_key(|(factor, _)| (factor.len(), factor.terms()));
        (content, factors)
    }

    fn powers(&self, term: usize) -> impl Iterator<Item = (usize, i32)> {
        self.0.exponents(term).iter().copied().enumerate().filter(|&(_, power)| power != 0)
    }

    /// Applies `f` to two polynomials over the same list of variables.
    fn aligned(&self, other: &Self, f: impl FnOnce(&Inner, &Inner) -> Inner) -> Self {
        let widened = |narrow: &Inner, wide: &Inner| {
            let mut widened = wide.zero_with_capacity(narrow.nterms());
            widened.coefficients.clone_from(&narrow.coefficients);
            for i in 0..narrow.nterms() {
                widened.exponents.extend(narrow.exponents(i));
                widened.exponents.resize((i + 1) * wide.nvars(), 0);
            }
            widened
        };
        Self(match self.0.nvars().cmp(&other.0.nvars()) {
            std::cmp::Ordering::Less => f(&widened(&self.0, &other.0), &other.0),
            std::cmp::Ordering::Equal => f(&self.0, &other.0),
            std::cmp::Ordering::Greater => f(&self.0, &widened(&other.0, &self.0)),
        })
    }
}

/// A shared list of at least so many variables. Lists grow in steps, so that few need widening.
fn variables(count: usize) -> Arc<Vec<PolyVariable>> {
    const STEP: usize = 8;
    thread_local!(static LISTS: RefCell<BTreeMap<usize, Arc<Vec<PolyVariable>>>> = RefCell::default());
    let count = count.max(1).next_multiple_of(STEP);
    let list = || Arc::new((0..count).map(|i| PolyVariable::Symbol(variable(i))).collect());
    LISTS.with_borrow_mut(|lists| Arc::clone(lists.entry(count).or_insert_with(list)))
}

impl Add for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: Self) -> Polynomial {
        self.aligned(other, |a, b| a + b)
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: Self) -> Polynomial {
        self.aligned(other, |a, b| a - b)
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        self.aligned(other, |a, b| a * b)
    }
}

impl Neg for &Polynomial {
    type Output = Polynomial;

    fn neg(self) -> Polynomial {
        Polynomial(-self.0.clone())
    }
}
