//! Print as MathML Core. Each piece of print is exactly one element.

use super::page::Print;
use crate::greek;

pub fn spell(print: &Print) -> String {
    let mut xml = String::new();
    element(r#"math display="block""#, [print], &mut xml);
    xml
}

/// `tag` may have attributes.
fn around(tag: &str, xml: &mut String, inside: impl FnOnce(&mut String)) {
    *xml += &format!("<{tag}>");
    inside(xml);
    *xml += &format!("</{}>", tag.split(' ').next().unwrap_or(tag));
}

fn element<'a>(tag: &str, children: impl IntoIterator<Item = &'a Print>, xml: &mut String) {
    around(tag, xml, |xml| children.into_iter().for_each(|child| add(child, xml)));
}

fn leaf(tag: &str, text: impl ToString, xml: &mut String) {
    let escaped = text.to_string().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    around(tag, xml, |xml| xml.push_str(&escaped));
}

const THIN_SPACE: &str = r#"<mspace width="0.167em"></mspace>"#;

fn add(print: &Print, xml: &mut String) {
    match print {
        Print::Row(items) if items.len() == 1 => add(&items[0], xml),
        Print::Row(items) => around("mrow", xml, |xml| {
            for (at, item) in items.iter().enumerate() {
                // TeX sets a function's name off by itself; a browser does not.
                let beside = || items[at.saturating_sub(1)..].iter().take(3);
                if matches!(item, Print::Times(false) | Print::Space(false))
                    && beside().any(starts_with_function)
                {
                    xml.push_str(THIN_SPACE);
                } else {
                    add(item, xml);
                }
            }
        }),
        Print::Letter(name) => match greek::character(name) {
            Some(capital) if capital.is_uppercase() => {
                leaf(r#"mi mathvariant="normal""#, capital, xml)
            }
            Some(letter) => leaf("mi", letter, xml),
            None => leaf("mi", name, xml),
        },
        Print::Word(word) if word.len() == 1 => leaf(r#"mi mathvariant="normal""#, word, xml),
        Print::Word(word) | Print::Function(word) => leaf("mi", word, xml),
        Print::Text(text) => leaf("mtext", text, xml),
        Print::Number(digits) => leaf("mn", digits, xml),
        Print::Sign(_, sign @ ('∂' | '⊤')) => leaf("mi", sign, xml),
        Print::Sign(_, sign) => leaf("mo", sign, xml),
        Print::Times(true) | Print::Space(true) => xml.push_str(THIN_SPACE),
        Print::Times(false) | Print::Space(false) => leaf("mo", '\u{2062}', xml),
        Print::Fraction(above, below) => {
            let is_small = matches!((&**above, &**below), (Print::Number(_), Print::Number(_)));
            element(
                if is_small { r#"mfrac displaystyle="false""# } else { "mfrac" },
                [&**above, below],
                xml,
            );
        }
        Print::Root(under) => element("msqrt", [&**under], xml),
        Print::Scripts(base, below, above) => {
            let tag = match (&**base, below, above) {
                (Print::Sign(_, '∑'), ..) => "munderover",
                (_, Some(_), Some(_)) => "msubsup",
                (_, Some(_), None) => "msub",
                _ => "msup",
            };
            element(
                tag,
                [Some(&**base), below.as_deref(), above.as_deref()].into_iter().flatten(),
                xml,
            );
        }
        Print::Dots(dots, letter) => around(r#"mover accent="true""#, xml, |xml| {
            add(letter, xml);
            leaf("mo", ["˙", "¨", "˙˙˙"][dots - 1], xml);
        }),
        Print::Fence(open, inside) => around("mrow", xml, |xml| {
            let tag = if inside.is_tall() { "mo" } else { r#"mo stretchy="false""# };
            leaf(tag, open, xml);
            add(inside, xml);
            leaf(tag, if *open == '(' { ')' } else { *open }, xml);
        }),
        Print::Bold(letter) => element(r#"mrow style="font-weight:bold""#, [&**letter], xml),
        Print::Script(letter) => leaf("mi", script(*letter), xml),
        Print::Marked(inside) => element(r#"mrow class="slip""#, [&**inside], xml),
        Print::Matrix(rows) => around("mrow", xml, |xml| {
            leaf("mo", '(', xml);
            table(rows, xml);
            leaf("mo", ')', xml);
        }),
        Print::Cases(rows) => around("mrow", xml, |xml| {
            leaf("mo", '{', xml);
            table(rows, xml);
        }),
    }
}

/// Unicode has eight of these capitals apart from the others.
fn script(letter: char) -> char {
    let apart = "BEFHILMR".chars().zip("ℬℰℱℋℐℒℳℛ".chars()).find(|pair| pair.0 == letter);
    apart
        .map(|pair| pair.1)
        .or(char::from_u32(0x1d49c + letter as u32 - 'A' as u32))
        .unwrap_or(letter)
}

fn starts_with_function(print: &Print) -> bool {
    match print {
        Print::Row(items) => items.first().is_some_and(starts_with_function),
        Print::Scripts(base, ..) => starts_with_function(base),
        _ => matches!(print, Print::Function(_)),
    }
}

fn table(rows: &[Vec<Print>], xml: &mut String) {
    around("mtable", xml, |xml| {
        for row in rows {
            around("mtr", xml, |xml| row.iter().for_each(|cell| element("mtd", [cell], xml)));
        }
    });
}
