//! Print as LaTeX.

use super::page::Print;

pub fn spell(print: &Print) -> String {
    let mut tex = String::new();
    add(print, &mut tex);
    tex
}

/// Appends `text`, with a space where it would run into the letters before.
fn put(text: &str, tex: &mut String) {
    let stem = tex.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    if stem.len() < tex.len()
        && stem.ends_with('\\')
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
    {
        tex.push(' ');
    }
    tex.push_str(text);
}

/// A name may be any label of the user's.
fn escaped(word: &str) -> String {
    let escape = |c: char| match c {
        '_' | '#' | '$' | '%' | '&' | '{' | '}' => format!(r"\{c}"),
        '\\' => r"\backslash ".into(),
        '^' | '~' => format!(r"\text{{\{c}{{}}}}"),
        // Markdown takes neither for a tag if a space follows it.
        '<' | '>' => format!("{c} "),
        _ => c.into(),
    };
    word.chars().map(escape).collect()
}

fn braced(command: &str, inside: &Print, tex: &mut String) {
    *tex += &format!("{command}{{");
    add(inside, tex);
    tex.push('}');
}

fn add(print: &Print, tex: &mut String) {
    match print {
        Print::Row(items) => {
            for (at, item) in items.iter().enumerate() {
                match item {
                    Print::Sign(",", _) => tex.push_str(", "),
                    Print::Sign(sign, _) if at > 0 => *tex += &format!(" {sign} "),
                    _ => add(item, tex),
                }
            }
        }
        Print::Letter(letter) if letter.len() == 1 => put(letter, tex),
        // Its command is not in `amsmath`.
        Print::Letter(name) if name == "varkappa" => *tex += r"\mathrm{varkappa}",
        Print::Letter(name) => *tex += &format!(r"\{name}"),
        Print::Word(word) => *tex += &format!(r"\mathrm{{{}}}", escaped(word)),
        Print::Function(name) => {
            *tex += &match name.as_str() {
                "sin" | "cos" | "tan" | "sec" | "csc" | "cot" | "arcsin" | "arccos" | "arctan"
                | "sinh" | "cosh" | "tanh" | "exp" | "ln" | "min" | "max" | "det" => {
                    format!(r"\{name}")
                }
                _ => format!(r"\operatorname{{{name}}}"),
            }
        }
        Print::Text(text) => *tex += &format!(r"\text{{{text}}}"),
        Print::Number(digits) => tex.push_str(digits),
        Print::Sign(sign, _) => tex.push_str(sign),
        Print::Times(shows) | Print::Space(shows) => tex.push_str(if *shows { r"\," } else { " " }),
        Print::Fraction(above, below) => {
            let is_small = matches!((&**above, &**below), (Print::Number(_), Print::Number(_)));
            braced(if is_small { r"\tfrac" } else { r"\frac" }, above, tex);
            braced("", below, tex);
        }
        Print::Root(under) => braced(r"\sqrt", under, tex),
        Print::Scripts(base, below, above) => {
            add(base, tex);
            for (sign, script) in [("_", below), ("^", above)] {
                script.iter().for_each(|script| braced(sign, script, tex));
            }
        }
        Print::Dots(dots, letter) => braced(&format!(r"\{}ot", "d".repeat(*dots)), letter, tex),
        Print::Fence(bracket, inside) => {
            let (open, close) = match (bracket, inside.is_tall()) {
                ('(', false) => ("(", ")"),
                ('(', true) => (r"\left(", r"\right)"),
                ('|', false) => (r"\lvert", r"\rvert"),
                ('|', true) => (r"\left|", r"\right|"),
                (_, false) => (r"\lVert", r"\rVert"),
                (_, true) => (r"\left\|", r"\right\|"),
            };
            tex.push_str(open);
            add(inside, tex);
            tex.push_str(close);
        }
        Print::Bold(letter) => braced(r"\boldsymbol", letter, tex),
        Print::Script(letter) => *tex += &format!(r"\mathcal{{{letter}}}"),
        Print::Marked(inside) => add(inside, tex),
        Print::Matrix(rows) => table("pmatrix", rows, tex),
        Print::Cases(rows) => table("cases", rows, tex),
    }
}

fn table(environment: &str, rows: &[Vec<Print>], tex: &mut String) {
    *tex += &format!(r"\begin{{{environment}}} ");
    for (at, row) in rows.iter().enumerate() {
        for (column, cell) in row.iter().enumerate() {
            tex.push_str(match (at, column) {
                (0, 0) => "",
                (_, 0) => r" \\ ",
                _ => " & ",
            });
            add(cell, tex);
        }
    }
    *tex += &format!(r" \end{{{environment}}}");
}
