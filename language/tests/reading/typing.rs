//! However a model is typed, pasted or saved, it means the same.

use eulagrange_language::{Request, Sources, canonical_name, load, nearest, number};

use crate::{folder, read, show};

fn meaning(text: &str) -> String {
    show::model(&read(text).unwrap_or_else(|errors| panic!("{text}: {errors:?}")).model)
}

#[test]
fn typeset_expressions_mean_the_plain_ones() {
    let names = "coord theta\ncoord phi\ncoord theta_1\ncoord x\ncoord q[i in 1..2]\nparam m\nparam mu\nparam Omega\n\
                 param x_12\nlet a = [x, m, 1]\nlet b = [m, x, 2]\noutput result = ";
    for (typeset, plain) in [
        (
            "θ + φ + ϕ + ϑ + Ω + \u{2126} + µ + π",
            "theta + phi + phi + theta + Omega + Omega + mu + pi",
        ),
        ("θ₁ + θ_1 + x₁₂", "theta_1 + theta_1 + x_12"),
        (
            "θ̇ + θ′ + θ’ + θ̇₁ + θ₁̇ + ẋ + q̇[2]",
            "theta' + theta' + theta' + theta_1' + theta_1' + x' + q[2]'",
        ),
        ("θ̈ + θ″ + θ’’ + ẍ", "theta'' + theta'' + theta'' + x''"),
        ("−x² + θ̇² + x⁻¹ – x¹⁰", "-x^2 + theta'^2 + x^-1 - x^10"),
        ("½·m × x ÷ ¾", "0.5*m*x/0.75"),
        ("30° + 1e−3", "30*deg + 0.001"),
        ("a·b + (a × b)⋅a + m·a·b", "dot(a, b) + dot(cross(a, b), a) + dot(m*a, b)"),
        ("if(x ≤ m, 𝑚, 𝜃) + √(x)", "if(x <= m, m, theta) + sqrt(x)"),
        ("x\u{a0}+\tm\u{2009}**\u{200b}2", "x + m^2"),
        ("x +\n\n # between\n m\n - 1", "x + m - 1"),
    ] {
        assert_eq!(
            meaning(&format!("{names}{typeset}")),
            meaning(&format!("{names}{plain}")),
            "{typeset}"
        );
    }
}

#[test]
fn every_encoding_gives_the_same_model() {
    let clean =
        "title \"Pendule à ressort\"\nparam k: N*m^2 = 1/2 \"it’s stiff\"\ncoord x = 30*deg\n";
    let typed = "title “Pendule à ressort”\r\nparam k: N·m² = ½ “it’s\u{a0}stiff”\r\ncoord x = 30°";
    let windows_1252 = b"title \x93Pendule \xe0 ressort\x94\r\nparam k: N\xb7m\xb2 = \xbd \x93it\x92s stiff\x94\r\ncoord x = 30\xb0";
    let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("{mark}{typed}").encode_utf16().flat_map(bytes).collect()
    };
    let folder = folder("encodings");
    let path = folder.join("mon modèle.mech");
    let load = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        load(&path, &Request::default(), &mut Sources::default())
    };
    for bytes in [
        typed.into(),
        format!("\u{feff}{typed}").into_bytes(),
        typed.replace("\r\n", "\r").into_bytes(),
        windows_1252.to_vec(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        utf16("", u16::to_le_bytes),
        utf16("", u16::to_be_bytes),
    ] {
        let model = load(&bytes).unwrap().model;
        assert_eq!((&*model.name, show::model(&model)), ("mon modèle", meaning(clean)));
    }
    assert!(
        load(b"PK\x03\x04\x14\0\x06\0\x08 a zip file").unwrap_err()[0].message.contains("not text")
    );
    assert!(load(b"\xff\xfec\0o").unwrap_err()[0].message.contains("cut short"));
    std::fs::remove_dir_all(folder).unwrap();
}

#[test]
fn names_have_one_spelling() {
    for (typed, name) in [
        ("θ̇", "theta'"),
        (" q[ 3 ]′", "q[3]'"),
        ("q̇[3]", "q[3]'"),
        ("A[1, 2]", "A[1,2]"),
        (" a + b ", "a + b"),
    ] {
        assert_eq!(canonical_name(typed), name);
    }
}

#[test]
fn only_a_near_name_is_suggested() {
    let names = ["mass", "theta", "R", "I_C"];
    for (typed, meant) in [
        ("mas", Some("mass")),
        ("tehta", Some("theta")),
        ("r", Some("R")),
        ("Ic", Some("I_C")),
        ("k", None),
        ("length", None),
    ] {
        assert_eq!(nearest(typed, names), meant, "{typed}");
    }
}

#[test]
fn numbers_need_no_model() {
    use std::f64::consts::PI;
    for (text, value) in [
        ("pi/2", PI / 2.0),
        ("1e-3", 0.001),
        ("-2^2", -4.0),
        ("2^3^2", 512.0),
        ("max(1, pi)", PI),
        ("sqrt(4)", 2.0),
        (".5 + 5.", 5.5),
    ] {
        assert_eq!(number(text), Some(value), "{text}");
    }
    assert!((number("30°").unwrap() - PI / 6.0).abs() < 1e-15);
    for text in ["", "m", "t", "t^0", "0,5", "1/0", "ln(0)", "[1, 2]", "2 pi", "1e400"] {
        assert_eq!(number(text), None, "{text}");
    }
}

/// A random expression with no more brackets than it needs: its text, how tightly it binds, and its value.
fn expression(random: &mut fastrand::Rng, depth: u32) -> (String, u8, f64) {
    let choice = if depth == 0 { random.u8(0..2) } else { random.u8(0..8) };
    let digit = random.u8(1..10);
    let mut operand = |binding: u8| {
        let (text, own, value) = expression(random, depth - 1);
        (if own < binding { format!("({text})") } else { text }, value)
    };
    match choice {
        0 => (format!("1.{digit}"), 4, 1.0 + f64::from(digit) / 10.0),
        1 => (format!("sqrt({digit}1)"), 4, f64::from(10 * digit + 1).sqrt()),
        2 => {
            let (text, value) = operand(2);
            (format!("-{text}"), 2, -value)
        }
        3 => {
            let (text, value) = operand(4);
            (format!("{text}^-2"), 3, value.powi(-2))
        }
        _ => {
            let binding = u8::from(choice > 5);
            let ((left, a), (right, b)) = (operand(binding), operand(binding + 1));
            let (sign, value) =
                [('+', a + b), ('-', a - b), ('*', a * b), ('/', a / b)][usize::from(choice - 4)];
            // A sum that cancels has no digits to compare.
            (
                format!("{left} {sign} {right}"),
                binding,
                if value.abs() < 1e-3 { f64::NAN } else { value },
            )
        }
    }
}

#[test]
fn operators_bind_as_on_paper() {
    let mut random = fastrand::Rng::with_seed(1);
    let all = std::iter::repeat_with(|| expression(&mut random, 4));
    for (text, _, value) in all.filter(|(.., value)| value.is_finite()).take(300) {
        let read = number(&text).unwrap();
        assert!((read - value).abs() <= 1e-9 * value.abs(), "{text} is {value}, not {read}");
    }
}
