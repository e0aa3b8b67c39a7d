//! Sums of products, with no needless sign or bracket.

use std::fmt::{self, Display, Formatter};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

/// A number times factors, over other factors. No factor needs further brackets.
#[derive(Clone, Debug)]
pub(crate) struct Product {
    pub number: BigRational,
    pub above: Vec<String>,
    pub below: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sum(pub Vec<Product>);

impl Product {
    pub fn number(number: BigRational) -> Self {
        Self { number, above: Vec::new(), below: Vec::new() }
    }

    pub fn one() -> Self {
        Self::number(BigRational::one())
    }

    pub fn atom(text: String) -> Self {
        Self { above: vec![text], ..Self::one() }
    }

    pub fn times(mut self, other: Self) -> Self {
        self.number *= other.number;
        self.above.extend(other.above);
        self.below.extend(other.below);
        self
    }
}

impl Sum {
    /// The sum as a factor.
    pub fn product(mut self) -> Product {
        match self.0.len() {
            0 => Product::number(BigRational::zero()),
            1 => self.0.remove(0),
            _ => Product::atom(format!("({self})")),
        }
    }

    /// The sum as the base or exponent of a power.
    pub fn atom(self) -> String {
        let product = self.product();
        let is_atom = match product.above.as_slice() {
            [] => product.number.is_integer() && !product.number.is_negative(),
            [only] => product.number.is_one() && !is_power(only),
            _ => false,
        };
        if is_atom && product.below.is_empty() {
            product.to_string()
        } else {
            format!("({product})")
        }
    }

    pub fn power(self, exponent: i32) -> Product {
        let text = match exponent.unsigned_abs() {
            1 if exponent > 0 => return self.product(),
            1 if matches!(&self.0[..], [only] if only.above == [only.to_string()]) => {
                self.to_string()
            }
            1 => self.atom(),
            n => format!("{}^{n}", self.atom()),
        };
        if exponent > 0 {
            Product::atom(text)
        } else {
            Product { below: vec![text], ..Product::one() }
        }
    }

    /// The terms with a positive one first, if there is one.
    pub fn positive_first(mut self) -> Self {
        if let Some(first) = self.0.iter().position(|term| term.number.is_positive()) {
            self.0[..=first].rotate_right(1);
        }
        self
    }
}

impl From<Product> for Sum {
    fn from(product: Product) -> Self {
        Self(vec![product])
    }
}

/// Whether a `^` stands outside all brackets.
fn is_power(text: &str) -> bool {
    let mut depth = 0;
    text.chars().any(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && c == '^'
    })
}

/// A number as a decimal, where that is exact and no simple fraction would do.
fn decimal(number: &BigRational) -> Option<String> {
    let scaled = |places| number * BigInt::from(10).pow(places);
    let places = (1..=40)
        .find(|&places| scaled(places).is_integer())
        .filter(|_| *number.denom() > BigInt::from(16))?;
    let digits = format!("{:0>width$}", scaled(places).to_string(), width = places as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places as usize);
    Some(format!("{whole}.{fraction}"))
}

impl Display for Product {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (size, mut above, mut below) =
            (self.number.abs(), self.above.clone(), self.below.clone());
        let mut leading = decimal(&size).unwrap_or_else(|| size.to_string());
        if leading.contains('/') && !below.is_empty() {
            leading = size.numer().to_string();
            below.insert(0, size.denom().to_string());
        }
        if leading != "1" || above.is_empty() {
            above.insert(0, leading);
        }
        write!(f, "{}{}", if self.number.is_negative() { "-" } else { "" }, above.join("*"))?;
        match below.as_slice() {
            [] => Ok(()),
            [only] => write!(f, "/{only}"),
            _ => write!(f, "/({})", below.join("*")),
        }
    }
}

impl Display for Sum {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Some((first, rest)) = self.0.split_first() else { return f.write_str("0") };
        write!(f, "{first}")?;
        rest.iter().try_for_each(|term| match term.to_string().strip_prefix('-') {
            Some(size) => write!(f, " - {size}"),
            None => write!(f, " + {term}"),
        })
    }
}
