//! Each operation on Taylor series.
//!
//! With D = t·d/dt, which multiplies the k-th term by k, every function obeys Dw = g·Da for some g
//! that is arithmetic on its argument and itself. So all rest on products and quotients.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::optimize::pool::{Pool, Signed};
use crate::program::{Comparison, Function, Op, Source, Tape, Value};

/// Where k, 1/k, the term of `t` and those of the state stand in [`Source::Known`].
const ORDER: u32 = 0;
const PER_ORDER: u32 = 1;
const TIME: u32 = 2;
const STATE: u32 = 3;

/// A value along the motion.
#[derive(Clone, Copy)]
pub struct Series {
    /// What it is at the start.
    pub start: Value,
    /// Its k-th term, for any k > 0. None if they all vanish.
    pub term: Option<Signed>,
}

/// A coefficient, which is known at the start, times a term.
type Part = (Signed, Option<Signed>);

pub struct Expansion {
    pub pool: Pool,
    /// The terms of the two factors of each inner sum, by its index in [`Source::Known`].
    pub sums: FxHashMap<u32, [Value; 2]>,
    /// The values that get [sentinels](Self::sentinels), by their starts.
    watched: BTreeMap<Value, Series>,
    next_sum: u32,
    shared_sums: FxHashMap<[Value; 2], Value>,
    /// The sine and cosine of an argument, or their hyperbolic twins.
    waves: FxHashMap<(Value, Function), [Series; 2]>,
    /// For a value whose numerator does not vary, that and its denominator.
    reciprocals: FxHashMap<Value, (Value, Series)>,
}

impl Expansion {
    pub fn new(states: usize) -> Self {
        Self {
            pool: Pool::new(&[Source::Constant, Source::Time, Source::State]),
            sums: FxHashMap::default(),
            watched: BTreeMap::new(),
            next_sum: Self::first_sum(states),
            shared_sums: FxHashMap::default(),
            waves: FxHashMap::default(),
            reciprocals: FxHashMap::default(),
        }
    }

    pub fn first_sum(states: usize) -> u32 {
        STATE + states as u32
    }

    /// The series of every value of `tape`, given those of the inputs.
    pub fn tape(&mut self, tape: &Tape, inputs: &[Series]) -> Vec<Series> {
        let mut all: Vec<Series> = Vec::new();
        for &op in &tape.ops {
            all.push(match op {
                Op::Read(Source::Input, index) => inputs[index as usize],
                op => self.operation(op, |operand| all[operand.0 as usize]),
            });
        }
        all
    }

    pub fn state(&mut self, index: usize) -> Signed {
        self.known(STATE + index as u32)
    }

    /// A term as a value, even if it vanishes.
    pub fn value(&mut self, term: Option<Signed>) -> Value {
        match term {
            Some(term) => self.pool.unsigned(term),
            None => self.pool.number(0.0),
        }
    }

    /// Its start is the very operation of the tape, so that it branches as the switches say.
    fn operation(&mut self, op: Op, of: impl Fn(Value) -> Series) -> Series {
        let start = self.pool.push(op.map(|operand| of(operand).start));
        let one = self.number(1.0);
        let term = match op {
            Op::Read(Source::Time, _) => Some(self.known(TIME)),
            Op::Read(Source::State, index) => Some(self.state(index as usize)),
            Op::Number(_) | Op::Read(..) => None,
            _ if op.operands().all(|operand| of(operand).term.is_none()) => None,
            Op::Neg(a) => of(a).term.map(|term| -term),
            Op::Add(a, b) => self.combine(&[(one, of(a).term), (one, of(b).term)]),
            Op::Sub(a, b) => self.combine(&[(one, of(a).term), (-one, of(b).term)]),
            Op::Mul(a, b) => self.product_or_quotient(start, of(a), of(b)),
            Op::Div(a, b) => {
                if of(a).term.is_none() {
                    self.reciprocals.insert(start, (of(a).start, of(b)));
                }
                self.watch(of(b));
                self.quotient(start, (one, of(a).term), of(b))
            }
            Op::Pow(a, b) => self.power(start, of(a), of(b)),
            Op::Atan2(y, x) => self.angle(of(y), of(x)),
            Op::Call(function, a) => self.function(start, function, of(a)),
            Op::Select(comparison, values) => self.select(start, comparison, values.map(of)),
            Op::Fallback(given, default) => {
                self.select(start, Comparison::Equal, [given, given, given, default].map(of))
            }
        };
        Series { start, term }
    }

    fn select(&mut self, start: Value, how: Comparison, all: [Series; 4]) -> Option<Signed> {
        let [a, b, then, otherwise] = all;
        // The guard of a pivot needs no repeating: where it gives NaN, so does all that follows.
        if self.pool.as_number(then.start).is_some_and(f64::is_nan) {
            if let Some(&reciprocal) = self.reciprocals.get(&otherwise.start) {
                self.reciprocals.insert(start, reciprocal);
                // An inertia is no pulse: its poles show in the motion's own terms.
                self.watched.remove(&reciprocal.1.start);
            }
            return otherwise.term;
        }
        then.term.or(otherwise.term)?;
        let values = [a.start, b.start, self.value(then.term), self.value(otherwise.term)];
        Some(self.pool.push(Op::Select(how, values)).into())
    }

    /// A product with a reciprocal is a quotient, which spares the reciprocal's own inner sum.
    fn product_or_quotient(&mut self, start: Value, a: Series, b: Series) -> Option<Signed> {
        for (factor, other) in [(a, b), (b, a)] {
            if let Some(&(numerator, denominator)) = self.reciprocals.get(&factor.start) {
                if other.term.is_some() {
                    return self.quotient(start, (numerator.into(), other.term), denominator);
                }
                let numerator = self.pool.mul(numerator, other.start);
                self.reciprocals.insert(start, (numerator, denominator));
            }
        }
        self.product(a, b)
    }

    fn product(&mut self, a: Series, b: Series) -> Option<Signed> {
        let inner = self.inner_sum(a.term, b.term);
        self.combine(&[inner, (a.start.into(), b.term), (b.start.into(), a.term)])
    }

    /// From w·b = a.
    fn quotient(&mut self, start: Value, a: Part, b: Series) -> Option<Signed> {
        let one = self.number(1.0);
        let per_b = self.pool.push(Op::Div(one.value, b.start)).into();
        let Some((scale, b_term)) = b.term.map(|term| self.unscaled(term)) else {
            let a = self.combine(&[a]);
            return self.combine(&[(per_b, a)]);
        };
        let (index, inner) = self.new_sum();
        let rest = self.combine(&[(-scale, Some(inner)), a, (-Signed::from(start), b.term)]);
        let term = self.combine(&[(per_b, rest)]);
        let factors = [self.value(term), b_term];
        self.sums.insert(index, factors);
        term
    }

    fn function(&mut self, start: Value, function: Function, a: Series) -> Option<Signed> {
        use Function::*;
        let (one, rate) = (self.constant(1.0), self.rate(a));
        match function {
            Exp | Sinh | Cosh | Tanh | Atan => self.watch_argument(a),
            Sqrt => self.watch(a),
            _ => {}
        }
        match function {
            Sign => None,
            Abs => {
                let sign = self.pool.push(Op::Call(Sign, a.start));
                self.combine(&[(sign.into(), a.term)])
            }
            Sin => self.waves(a, [Sin, Cos])[0].term,
            Cos => self.waves(a, [Sin, Cos])[1].term,
            Sinh => self.waves(a, [Sinh, Cosh])[0].term,
            Cosh => self.waves(a, [Sinh, Cosh])[1].term,
            Exp => self.grow(rate, start, |_, term| term),
            Tan | Tanh => {
                let join = if function == Tan { Op::Add } else { Op::Sub };
                let square = self.pool.mul(start, start);
                let slope = self.pool.push(join(one.start, square));
                self.grow(rate, slope, |this, term| {
                    let square = this.square(Series { start, term });
                    this.binary(join, one, square).term
                })
            }
            Sqrt => self.root(start, a),
            Ln => self.integral_of_quotient(rate, a),
            Atan => {
                let square = self.square(a);
                let below = self.binary(Op::Add, one, square);
                self.integral_of_quotient(rate, below)
            }
            Asin | Acos => {
                let [less, more] = [Op::Sub, Op::Add].map(|join| self.binary(join, one, a));
                let square = self.binary(Op::Mul, less, more);
                let below = self.operation(Op::Call(Sqrt, Value(0)), |_| square);
                let term = self.integral_of_quotient(rate, below);
                term.map(|term| if function == Asin { term } else { -term })
            }
        }
    }

    /// Each of the two is the other's slope, but that the cosine's is negative.
    fn waves(&mut self, a: Series, [odd, even]: [Function; 2]) -> [Series; 2] {
        if let Some(&pair) = self.waves.get(&(a.start, odd)) {
            return pair;
        }
        let [sine, cosine] = [odd, even].map(|f| self.pool.push(Op::Call(f, a.start)));
        let rate = self.rate(a);
        let fall =
            Series { term: rate.term.map(|t| if odd == Function::Sin { -t } else { t }), ..rate };
        let mut cosine_term = None;
        let sine_term = self.grow(rate, cosine, |this, sine_term| {
            cosine_term = this.grow(fall, sine, |_, _| sine_term);
            cosine_term
        });
        let pair =
            [Series { start: sine, term: sine_term }, Series { start: cosine, term: cosine_term }];
        self.waves.insert((a.start, odd), pair);
        pair
    }

    /// From w·w = a.
    fn root(&mut self, start: Value, a: Series) -> Option<Signed> {
        let (one, half, (index, inner)) = (self.number(1.0), self.number(0.5), self.new_sum());
        let slope = self.pool.push(Op::Div(half.value, start));
        let rest = self.combine(&[(-one, Some(inner)), (one, a.term)]);
        let term = self.combine(&[(slope.into(), rest)]);
        let factor = self.value(term);
        self.sums.insert(index, [factor; 2]);
        term
    }

    /// From Dw = w·(b·Da/a + Db·ln a).
    fn power(&mut self, start: Value, a: Series, b: Series) -> Option<Signed> {
        let (one, a_rate, b_rate) = (self.number(1.0), self.rate(a), self.rate(b));
        let relative = a.term.and_then(|_| self.quotient(a_rate.start, (one, a_rate.term), a));
        let by_base = self.product(b, Series { term: relative, ..a_rate });
        let logarithm = self.operation(Op::Call(Function::Ln, Value(0)), |_| a);
        let by_exponent = self.product(b_rate, logarithm);
        let term = self.combine(&[(one, by_base), (one, by_exponent)]);
        let size = self.pool.push(Op::Call(Function::Abs, start));
        let exponent = self.pool.push(Op::Call(Function::Ln, size));
        let exponent = Series { start: exponent, term: self.times(PER_ORDER, term) };
        self.watch_argument(exponent);
        self.grow(Series { term, ..a_rate }, start, |_, term| term)
    }

    /// The terms of the sentinels: series that start at 1, and have a pole where a watched value
    /// vanishes. Those of `sqrt(x^2)` say nothing of its kink, but its sentinel's keep a step short.
    pub fn sentinels(&mut self) -> Vec<Value> {
        let (one, watched) = (self.number(1.0), std::mem::take(&mut self.watched));
        let sentinel = |a| {
            let term = self.quotient(one.value, (one, None), a);
            self.value(term)
        };
        watched.into_values().map(sentinel).collect()
    }

    fn watch(&mut self, a: Series) {
        if a.term.is_some() {
            self.watched.insert(a.start, a);
        }
    }

    /// Far from 0, an argument may leave a function flat to the last digit, as in the tail of a
    /// pulse or a smoothed step.
    fn watch_argument(&mut self, a: Series) {
        let (one, square) = (self.constant(1.0), self.square(a));
        let distance = self.binary(Op::Add, one, square);
        self.watch(distance);
    }

    /// From Dw = (x·Dy − y·Dx)/(x² + y²).
    fn angle(&mut self, y: Series, x: Series) -> Option<Signed> {
        let (one, y_rate, x_rate) = (self.number(1.0), self.rate(y), self.rate(x));
        let parts = [(one, self.product(x, y_rate)), (-one, self.product(y, x_rate))];
        let above = Series { term: self.combine(&parts), ..y_rate };
        let [x, y] = [x, y].map(|side| self.square(side));
        let below = self.binary(Op::Add, x, y);
        self.integral_of_quotient(above, below)
    }

    /// The term of w, where Dw = g·rate. g starts at `slope`, and `then` gives its term from w's.
    fn grow(
        &mut self,
        rate: Series,
        slope: Value,
        then: impl FnOnce(&mut Self, Option<Signed>) -> Option<Signed>,
    ) -> Option<Signed> {
        let ((scale, rate_term), (index, inner)) = (self.unscaled(rate.term?), self.new_sum());
        let w_rate = self.combine(&[(scale, Some(inner)), (slope.into(), rate.term)]);
        let term = self.times(PER_ORDER, w_rate);
        let slope_term = then(self, term);
        let factors = [rate_term, self.value(slope_term)];
        self.sums.insert(index, factors);
        term
    }

    /// The term of w, where Dw = rate/below.
    fn integral_of_quotient(&mut self, rate: Series, below: Series) -> Option<Signed> {
        let one = self.number(1.0);
        let w_rate = self.quotient(rate.start, (one, Some(rate.term?)), below);
        self.times(PER_ORDER, w_rate)
    }

    /// Da, which starts at 0.
    fn rate(&mut self, a: Series) -> Series {
        Series { start: self.pool.number(0.0), term: self.times(ORDER, a.term) }
    }

    /// A term times k or 1/k.
    fn times(&mut self, index: u32, term: Option<Signed>) -> Option<Signed> {
        let ((scale, term), factor) = (self.unscaled(term?), self.known(index));
        let product = self.pool.mul(factor.value, term);
        self.combine(&[(scale, Some(product.into()))])
    }

    fn binary(&mut self, op: fn(Value, Value) -> Op, a: Series, b: Series) -> Series {
        self.operation(op(Value(0), Value(1)), |operand| [a, b][operand.0 as usize])
    }

    fn square(&mut self, a: Series) -> Series {
        self.binary(Op::Mul, a, a)
    }

    /// The inner sum of two series. Multiples of them share it.
    fn inner_sum(&mut self, a: Option<Signed>, b: Option<Signed>) -> Part {
        let Some((a, b)) = a.zip(b) else { return (self.number(0.0), None) };
        let [(a_scale, a), (b_scale, b)] = [a, b].map(|term| self.unscaled(term));
        let factors = [a.min(b), a.max(b)];
        if !self.shared_sums.contains_key(&factors) {
            let (index, sum) = self.new_sum();
            self.sums.insert(index, factors);
            self.shared_sums.insert(factors, sum.value);
        }
        let value = self.pool.mul(a_scale.value, b_scale.value);
        let scale = Signed { value, negative: a_scale.negative != b_scale.negative };
        (scale, Some(self.shared_sums[&factors].into()))
    }

    /// An inner sum whose factors are yet to be noted, since one of them needs it.
    fn new_sum(&mut self) -> (u32, Signed) {
        self.next_sum += 1;
        (self.next_sum - 1, self.known(self.next_sum - 1))
    }

    /// A term as a coefficient and the rest.
    fn unscaled(&mut self, Signed { value, negative }: Signed) -> (Signed, Value) {
        let (scale, rest) = match self.pool.op(value) {
            Op::Mul(scale, rest) if self.pool.is_constant(scale) => (scale, rest),
            _ => (self.pool.number(1.0), value),
        };
        (Signed { value: scale, negative }, rest)
    }

    fn combine(&mut self, parts: &[Part]) -> Option<Signed> {
        let mut terms = Vec::new();
        for &(coefficient, term) in parts {
            if let Some(term) = term.filter(|_| self.pool.as_number(coefficient.value) != Some(0.0))
            {
                let [coefficient, term] = [coefficient, term].map(|it| vec![self.pool.term(it)]);
                terms.extend(self.pool.product(coefficient, term));
            }
        }
        (!terms.is_empty()).then(|| self.pool.total(terms))
    }

    fn constant(&mut self, number: f64) -> Series {
        Series { start: self.pool.number(number), term: None }
    }

    fn number(&mut self, number: f64) -> Signed {
        self.pool.number(number).into()
    }

    fn known(&mut self, index: u32) -> Signed {
        self.pool.push(Op::Read(Source::Known, index)).into()
    }
}
