//! Identifiers from the model's names. All escaping of keywords and clashes is here.

use rustc_hash::FxHashSet;

/// Identifiers that are in use together.
#[derive(Clone, Debug)]
pub struct Scope {
    taken: FxHashSet<String>,
    temporaries: usize,
}

impl Scope {
    /// `reserved` holds a language's keywords, and whatever else the printed code names itself.
    pub fn new<'a>(reserved: impl IntoIterator<Item = &'a str>) -> Self {
        Self { taken: reserved.into_iter().map(String::from).collect(), temporaries: 0 }
    }

    /// Whether `name` can have its plain [`identifier`].
    pub fn is_free(&self, name: &str) -> bool {
        !self.taken.contains(&identifier(name))
    }

    /// A new identifier for `name`, with `_` appended until it is free.
    pub fn claim(&mut self, name: &str) -> String {
        let mut identifier = identifier(name);
        while !self.taken.insert(identifier.clone()) {
            identifier.push('_');
        }
        identifier
    }

    /// An identifier for each name. Those that need no change get theirs first, so that `type` does
    /// not take `type_`, nor `q[1]` `q_1`, from a name that is written so.
    pub fn claim_all(&mut self, names: &[impl AsRef<str>]) -> Vec<String> {
        let names = || names.iter().map(AsRef::as_ref);
        let unchanged =
            |name: &str| (identifier(name) == name && self.is_free(name)).then(|| self.claim(name));
        let unchanged: Vec<_> = names().map(unchanged).collect();
        names()
            .zip(unchanged)
            .map(|(name, kept)| kept.unwrap_or_else(|| self.claim(name)))
            .collect()
    }

    /// A new identifier for a value without a name: `prefix` and a number.
    pub fn temporary(&mut self, prefix: &str) -> String {
        loop {
            self.temporaries += 1;
            let name = format!("{prefix}{}", self.temporaries);
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

/// MATLAB stops at 63 characters; the rest is room for underscores.
const MAX_LENGTH: usize = 48;

/// ASCII letters, digits and underscores, beginning with a letter: `q[3]'` gives `q_3_dot`, and
/// `sin(a - b)` gives `sin_a_minus_b`.
pub fn identifier(name: &str) -> String {
    let mut words = Vec::new();
    let mut rest = name;
    while let Some(first) = rest.chars().next() {
        let run = |within: fn(char) -> bool| rest.find(|c| !within(c)).unwrap_or(rest.len());
        let (length, word) = match first {
            '\'' => {
                let primes = run(|c| c == '\'');
                (primes, format!("{}ot", "d".repeat(primes)))
            }
            '+' => (1, "plus".into()),
            '-' => (1, "minus".into()),
            '/' => (1, "over".into()),
            _ if is_plain(first) => (run(is_plain), rest[..run(is_plain)].into()),
            _ => (first.len_utf8(), spell(first)),
        };
        words.extend(Some(word).filter(|word| !word.is_empty()));
        rest = &rest[length..];
    }
    let mut identifier = words.join("_");
    if !identifier.starts_with(|c: char| c.is_ascii_alphabetic()) {
        identifier.insert(0, 'n');
    }
    identifier.truncate(MAX_LENGTH);
    identifier
}

fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// A Greek letter's name, another letter's code point, and nothing for punctuation.
fn spell(c: char) -> String {
    const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi \
        omicron pi rho sigma sigma tau upsilon phi chi psi omega";
    let greek = |first: char| GREEK.split(' ').nth(c as usize - first as usize).unwrap_or_default();
    match c {
        'α'..='ω' => greek('α').into(),
        'Α'..='Ω' => greek('Α')[..1].to_uppercase() + &greek('Α')[1..],
        _ if c.is_alphanumeric() => format!("u{:04x}", c as u32),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_identifiers() {
        for (name, expected) in [
            ("T_block", "T_block"),
            ("q[3]'", "q_3_dot"),
            ("h''", "h_ddot"),
            ("A[1,2]", "A_1_2"),
            ("q[-1]", "q_minus_1"),
            ("sin(a + b)", "sin_a_plus_b"),
            ("Ωω", "Omega_omega"),
            ("größe", "gr_u00f6_u00df_e"),
            ("_1", "n_1"),
            ("*", "n"),
        ] {
            assert_eq!(identifier(name), expected);
        }
    }

    #[test]
    fn clashes_gain_underscores_and_plain_names_keep_theirs() {
        let mut scope = Scope::new(["type"]);
        let claimed = scope.claim_all(&["type", "type_", "q[1]", "q_1", "m", "M", "v1"]);
        assert_eq!(claimed, ["type__", "type_", "q_1_", "q_1", "m", "M", "v1"]);
        assert_eq!(scope.temporary("v"), "v2");
    }
}
