//! The model's free text, made safe for comments.

/// `text` on one line, unable to end, open or continue a comment in any of our languages.
pub fn comment(text: &str) -> String {
    let mut line = String::new();
    for word in text.split(is_blank).filter(|word| !word.is_empty()) {
        if !line.is_empty() {
            line.push(' ');
        }
        for c in word.chars() {
            // `??/` is a backslash to C, and `</` ends a script in a page.
            if let (Some('*' | '?' | '<'), '/') | (Some('/'), '*') = (line.chars().last(), c) {
                line.push(' ');
            }
            line.push(c);
        }
    }
    if line.ends_with('\\') {
        line.push('.');
    }
    line
}

/// Compilers warn of characters that cannot be seen or that turn the direction of writing.
fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || c.is_control()
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Breaks `text` at spaces into lines of at most `width` characters, where its words allow.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            // A backslash at the end of a line would continue it in C.
            Some(line)
                if line.ends_with('\\') || line.chars().count() + word.chars().count() < width =>
            {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_comment() {
        assert_eq!(comment(" a\r\nb\u{2028}c\u{202e}d "), "a b c d");
        assert_eq!(comment("*/* ??/ </script> \\"), "* / * ?? / < /script> \\.");
        assert_eq!(comment("m/s^2, \"é\" & <b>"), "m/s^2, \"é\" & <b>");
        assert_eq!(wrap("aa bb cc\\ dd e", 5), ["aa bb", "cc\\ dd", "e"]);
    }
}
