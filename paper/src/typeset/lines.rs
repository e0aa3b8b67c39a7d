//! Breaks a long formula into lines that fit the text of LaTeX's `article`.

use super::page::{Print, bracket};

/// The text is 345 points wide. The rest is for the indents, and for the error of [`width`].
const WIDTH: f64 = 305.0;

const TIMES: Print = Print::Sign(r"\times", '×');
const SPACE: Print = Print::Sign(r"\;", ' ');

/// The lines of `print`, where so many points of the first are taken.
pub fn lines(print: Print, taken: f64) -> Vec<Print> {
    let mut lines = Lines { full: Vec::new(), last: Vec::new(), used: taken };
    lines.add(print);
    lines.full.into_iter().chain([lines.last]).map(Print::Row).collect()
}

struct Lines {
    full: Vec<Vec<Print>>,
    last: Vec<Print>,
    used: f64,
}

impl Lines {
    /// What fits on a line stays in one piece.
    fn add(&mut self, print: Print) {
        let own = width(&print);
        let is_sign = matches!(print, Print::Sign(..) | Print::Times(_) | Print::Space(_));
        let is_first = self.last.is_empty();
        if self.used + own > WIDTH && !is_sign {
            if (own > WIDTH - 30.0 || is_first) && can_open(&print) {
                return opened(print).into_iter().for_each(|piece| self.add(piece));
            }
            self.begin_line();
        }
        self.used += own;
        self.last.push(print);
    }

    /// The signs and opening brackets at the end of a line go on to the next.
    fn begin_line(&mut self) {
        let leads = |it: &Print| match it {
            Print::Sign(_, sign) => !")|,".contains(*sign),
            _ => matches!(it, Print::Times(_) | Print::Space(_) | Print::Function(_)),
        };
        let end = self.last.iter().rposition(|it| !leads(it)).map(|last| last + 1);
        // What is taken of the first line may fill it alone.
        let is_taken = self.full.is_empty() && self.used > WIDTH / 3.0;
        let Some(end) = end.or(is_taken.then_some(0)) else { return };
        let mut next = self.last.split_off(end);
        if let Some(first @ Print::Times(_)) = next.first_mut() {
            *first = TIMES;
        }
        self.used = next.iter().map(width).sum();
        self.full.push(std::mem::replace(&mut self.last, next));
    }
}

fn can_open(print: &Print) -> bool {
    match print {
        Print::Scripts(base, ..) => matches!(**base, Print::Fence('(', _)),
        Print::Row(_)
        | Print::Fence('(', _)
        | Print::Fraction(..)
        | Print::Root(_)
        | Print::Cases(_) => true,
        _ => false,
    }
}

/// The same as pieces in a row. Brackets that grow cannot span lines, and nor can a bar, a root
/// or a brace.
fn opened(print: Print) -> Vec<Print> {
    let (open, close) = (Print::Sign(r"\Bigl(", '('), Print::Sign(r"\Bigr)", ')'));
    match print {
        Print::Row(items) => items,
        Print::Fence(_, inside) => vec![open, *inside, close],
        Print::Fraction(above, below) => {
            vec![open, bracket(*above), Print::Sign("/", '/'), bracket(*below), close]
        }
        Print::Root(under) => {
            let half = Some(Print::Number("1/2".into()).into());
            vec![open, *under, Print::Scripts(close.into(), None, half)]
        }
        Print::Scripts(base, below, above) => {
            let mut pieces = opened(*base);
            pieces.pop();
            pieces.push(Print::Scripts(close.into(), below, above));
            pieces
        }
        Print::Cases(rows) => {
            let mut pieces = vec![open];
            for row in rows {
                pieces.extend(row.into_iter().flat_map(|cell| [cell, SPACE]));
                pieces.pop();
                pieces.push(Print::Sign(",", ','));
            }
            pieces.pop();
            pieces.into_iter().chain([close]).collect()
        }
        whole => vec![whole],
    }
}

/// About how many points it takes in Computer Modern at 10, and rather more than less.
fn width(print: &Print) -> f64 {
    let letters = |text: &str| -> f64 {
        text.chars().map(|it| if it.is_uppercase() || "mw".contains(it) { 8.6 } else { 5.3 }).sum()
    };
    let table = |rows: &[Vec<Print>]| -> f64 {
        let column = |j| rows.iter().filter_map(|row| row.get(j)).map(width).fold(0.0, f64::max);
        (0..rows.first().map_or(0, Vec::len)).map(|j| column(j) + 10.0).sum()
    };
    match print {
        Print::Row(items) => items.iter().map(width).sum(),
        Print::Letter(name) if name.len() > 1 => 6.5,
        Print::Letter(text) | Print::Word(text) | Print::Number(text) => letters(text),
        Print::Function(name) => letters(name) + 2.0,
        Print::Text(text) => letters(text),
        Print::Script(_) => 9.0,
        Print::Sign(_, sign) => {
            if "(),/′∘⊤".contains(*sign) {
                6.0
            } else {
                13.0
            }
        }
        Print::Times(shows) | Print::Space(shows) => {
            if *shows {
                1.7
            } else {
                0.0
            }
        }
        Print::Fraction(above, below) => width(above).max(width(below)) + 2.4,
        Print::Root(under) => width(under) + 10.0,
        Print::Scripts(base, below, above) => {
            let scripts = [below, above].into_iter().flatten().map(|it| width(it));
            width(base) + 0.85 * scripts.fold(0.0, f64::max) + 0.5
        }
        Print::Fence(_, inside) => width(inside) + if inside.is_tall() { 18.0 } else { 8.0 },
        Print::Dots(_, inside) | Print::Bold(inside) | Print::Marked(inside) => width(inside),
        Print::Matrix(rows) | Print::Cases(rows) => table(rows) + 10.0,
    }
}
