//! The user's text, as LaTeX that pdfLaTeX compiles with `amsmath` alone.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::greek;

/// The signs beyond ASCII that LaTeX's default fonts have for text.
const OF_TEXT: &str = "\u{a0}¡¢£¥§©¬®°±¶·¼½¾¿×÷–—‘’“”†‡•…‰€™←↑→↓";

/// Each sign that they have only for formulas, and its command.
const OF_FORMULAS: &str = "≤le ≥ge ≠ne ≈approx ≡equiv ≃simeq ∼sim ∝propto ≪ll ≫gg ∓mp ∞infty
    ∂partial ∇nabla ∆Delta ∑sum ∏prod ∫int ∮oint √surd −mathord{-} ⋅cdot ∘circ ∗ast ⊗otimes ⊕oplus
    ′mathord{'} ″mathord{''} ⊥perp ∥parallel ∠angle ∈in ↔leftrightarrow ⇒Rightarrow ⇔Leftrightarrow
    ⟨langle ⟩rangle ‖Vert";

/// `text`, which stays text. The letters of other scripts are left to the document's own preamble.
pub fn latex_text(text: &str) -> String {
    let characters = Vec::from_iter(text.nfc());
    characters.chunk_by(|_, &next| is_combining_mark(next)).map(with_marks).collect()
}

/// A character and the marks that follow it.
fn with_marks(characters: &[char]) -> String {
    // LaTeX knows the accented letters of Europe's languages.
    let is_known = matches!(characters, [..='ſ']);
    if let [letter, mark] = Vec::from_iter(characters.iter().copied().nfd())[..]
        && let Some(accent) = accent(mark).filter(|_| !is_known)
        && let Some(letter) = in_formula(letter)
    {
        return format!(r"$\{accent}{{{letter}}}$");
    }
    characters.iter().copied().map(alone).collect()
}

fn accent(mark: char) -> Option<&'static str> {
    Some(match mark {
        '\u{302}' => "hat",
        '\u{303}' => "tilde",
        '\u{304}' | '\u{305}' => "bar",
        '\u{307}' => "dot",
        '\u{308}' => "ddot",
        '\u{20d7}' => "vec",
        _ => return None,
    })
}

fn in_formula(c: char) -> Option<String> {
    let sign = OF_FORMULAS.split_whitespace().find_map(|entry| entry.strip_prefix(c));
    let command = sign.or(greek::name(c)).map(|command| format!(r"\{command}"));
    command.or(c.is_ascii_alphabetic().then(|| c.into()))
}

fn alone(c: char) -> String {
    let plain = || latex_text(&c.nfkc().collect::<String>());
    match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '^' | '~' => format!(r"\{c}{{}}"),
        '<' | '>' | '|' => format!("${c}$"),
        _ if c.is_control() || c.is_whitespace() => " ".into(),
        _ if c.is_ascii() || OF_TEXT.contains(c) => c.into(),
        _ if let Some(command) = in_formula(c) => format!("${command}$"),
        '¹' | '²' | '³' | '⁰' | 'ⁱ' | '⁴'..='ⁿ' => {
            format!(r"\textsuperscript{{{}}}", plain())
        }
        '₀'..='₎' | 'ₐ'..='ₜ' | 'ᵢ'..='ᵪ' => format!(r"\textsubscript{{{}}}", plain()),
        '«' | '„' => "``".into(),
        '»' => "''".into(),
        _ if c.nfkc().ne([c]) => plain(),
        _ if c.is_alphabetic() => c.into(),
        _ => format!("[U+{:04X}]", u32::from(c)),
    }
}
