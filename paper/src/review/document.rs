//! Prose, formulas and tables, in each format.

use eulagrange_language::Expr;

use crate::typeset::{latex, latex_lines, latex_text, mathml};

/// The form of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Plain text.
    Text,
    /// Text with the colours of a terminal.
    Colour,
    /// Markdown, with formulas between dollars.
    Markdown,
    /// LaTeX for a document's body; it needs `amsmath`.
    Latex,
    /// For a comparison: one page that needs no other file, and has no script.
    Html,
}

/// What a colour says.
#[derive(Clone, Copy, Debug)]
pub(super) enum Tone {
    Good = 32,
    Doubtful = 33,
    Bad = 31,
    Extra = 35,
}

impl Tone {
    fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Doubtful => "doubtful",
            Self::Bad => "bad",
            Self::Extra => "extra",
        }
    }
}

/// A row of a table.
pub(super) struct Row {
    /// The colour of its first cell.
    pub tone: Option<Tone>,
    pub cells: [String; 4],
}

impl Format {
    pub(super) fn is_typeset(self) -> bool {
        matches!(self, Self::Markdown | Self::Latex)
    }

    /// Text that stays text, whatever it holds.
    pub(super) fn prose(self, text: &str) -> String {
        if self == Self::Latex {
            return latex_text(text);
        }
        let escape = |c: char| match (self, c) {
            (_, c) if c.is_control() => " ".into(),
            (Self::Html, '&' | '<' | '>' | '"' | '\'') => format!("&#{};", c as u32),
            (Self::Markdown, c) if "\\`*_[]<>|$&#~".contains(c) => format!("\\{c}"),
            _ => c.to_string(),
        };
        text.chars().map(escape).collect()
    }

    /// An expression within a line.
    pub(super) fn inline(self, expression: &Expr) -> String {
        if self == Self::Html {
            mathml(expression).replacen(r#" display="block""#, "", 1)
        } else if self.is_typeset() {
            // A bar would end a cell of a Markdown table.
            format!("${}$", latex(expression).replace('|', "\\vert "))
        } else {
            self.prose(&expression.to_string())
        }
    }

    /// An equation on a line of its own.
    pub(super) fn display(self, equation: &Expr) -> String {
        match self {
            Self::Html => mathml(equation),
            Self::Markdown | Self::Latex => self.displayed("", equation),
            Self::Text | Self::Colour => self.inline(equation),
        }
    }

    /// A formula on lines of its own, after some LaTeX.
    pub(super) fn displayed(self, head: &str, formula: &Expr) -> String {
        if self != Self::Latex {
            return format!("$${head}{}$$", latex(formula));
        }
        // Commands and braces make about half of it.
        match &latex_lines(formula, head.len() / 2)[..] {
            [line] => format!("\\[ {head}{line} \\]"),
            lines => {
                let lines = lines.join(" \\\\\n");
                format!("\\begin{{multline*}}\n{head}{lines}\n\\end{{multline*}}")
            }
        }
    }

    pub(super) fn heading(self, text: &str) -> String {
        match self {
            Self::Html => format!("<h2>{text}</h2>"),
            Self::Markdown => format!("### {text}"),
            Self::Latex => format!("\\subsection*{{{text}}}"),
            _ => text.into(),
        }
    }

    pub(super) fn paint(self, tone: Tone, text: &str) -> String {
        match self {
            Self::Colour => format!("\x1b[1;{}m{text}\x1b[0m", tone as u8),
            Self::Html => format!(r#"<strong class="{}">{text}</strong>"#, tone.class()),
            _ => text.into(),
        }
    }

    /// The first row is the header.
    pub(super) fn table(self, rows: &[Row]) -> String {
        let width = |column: usize| {
            rows.iter().map(|row| row.cells[column].chars().count()).max().unwrap_or(0)
        };
        let line = |Row { tone, cells }: &Row| match self {
            Self::Markdown => format!("| {} |", cells.join(" | ")),
            Self::Latex => format!("{} \\\\", cells.join(" & ")),
            Self::Html => match tone.map(Tone::class) {
                Some(class) => format!(r#"<tr><td class="{class}">{}"#, cells.join("<td>")),
                None => format!("<tr><th>{}", cells.join("<th>")),
            },
            _ => {
                let mut cells: Vec<_> =
                    (0..4).map(|i| format!("{:1$}", cells[i], width(i))).collect();
                cells[0] =
                    tone.map_or_else(|| cells[0].clone(), |tone| self.paint(tone, &cells[0]));
                cells.join("  ").trim_end().into()
            }
        };
        let mut lines: Vec<_> = rows.iter().map(line).collect();
        match self {
            Self::Markdown => lines.insert(1, "|---|---|---|---|".into()),
            Self::Html => return format!("<table>{}</table>", lines.join("\n")),
            Self::Latex => {
                lines.insert(1, "\\hline".into());
                lines.insert(0, "\\begin{tabular}{llll}".into());
                lines.push("\\end{tabular}".into());
            }
            _ => {}
        }
        lines.join("\n")
    }

    /// The user's LaTeX, or an option to type.
    pub(super) fn code(self, text: &str) -> String {
        match self {
            Self::Html => format!("<code>{}</code>", self.prose(text)),
            Self::Latex => format!("\\texttt{{{}}}", self.prose(text)),
            _ => self.prose(text),
        }
    }

    /// A message, in which backticks enclose code, as a sentence.
    pub(super) fn sentence(self, message: &str) -> String {
        let mut letters = message.chars();
        let capital: String =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let part = |(at, text): (usize, &str)| match self {
            Self::Text | Self::Colour if at % 2 == 1 => format!("`{}`", self.prose(text)),
            _ if at % 2 == 1 => self.code(text),
            _ => self.prose(text),
        };
        capital.split('`').enumerate().map(part).chain([".".into()]).collect()
    }

    /// The name of an item, which leads to it where that is possible.
    pub(super) fn link(self, name: &str) -> String {
        let name = self.prose(name);
        if self == Self::Html { format!(r##"<a href="#item-{name}">{name}</a>"##) } else { name }
    }

    pub(super) fn list(self, entries: &[String]) -> String {
        match self {
            Self::Html => format!("<ul><li>{}</ul>", entries.join("\n<li>")),
            Self::Markdown => format!("- {}", entries.join("\n- ")),
            Self::Latex => format!(
                "\\begin{{itemize}}\n\\item{{}} {}\n\\end{{itemize}}",
                entries.join("\n\\item{} ")
            ),
            Self::Text | Self::Colour => entries.join("\n"),
        }
    }

    /// The section that [`Self::link`] leads to.
    pub(super) fn item(
        self,
        name: &str,
        tone: Tone,
        heading: &str,
        paragraphs: &[String],
    ) -> String {
        let section = self.section(heading, paragraphs);
        let opening =
            format!(r#"<section id="item-{}" class="{}">"#, self.prose(name), tone.class());
        if self == Self::Html { section.replacen("<section>", &opening, 1) } else { section }
    }

    /// The file that holds these sections.
    pub(super) fn whole(self, sections: &str) -> String {
        match self {
            Self::Html => format!(
                "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
                 <meta name=\"viewport\" content=\"width=device-width\">\n\
                 <title>Formulas, checked</title>\n<style>\n{}</style>\n<main>{sections}</main>\n</html>\n",
                include_str!("page.css")
            ),
            // Its prose quotes formulas, at which LaTeX finds few places to break a line.
            Self::Latex => format!("\\begin{{sloppypar}}\n{sections}\n\\end{{sloppypar}}\n"),
            _ => sections.into(),
        }
    }

    /// A heading with what belongs to it.
    pub(super) fn section(self, heading: &str, paragraphs: &[String]) -> String {
        if self == Self::Html {
            let paragraphs: String =
                paragraphs.iter().map(|it| format!("\n<div>{it}</div>")).collect();
            return format!("<section>{}{paragraphs}</section>", self.heading(heading));
        }
        let heading = std::iter::once(self.heading(heading));
        if self.is_typeset() {
            return heading.chain(paragraphs.iter().cloned()).collect::<Vec<_>>().join("\n\n");
        }
        let lines = paragraphs
            .iter()
            .flat_map(|paragraph| paragraph.lines())
            .map(|line| format!("  {line}"));
        heading.chain(lines).collect::<Vec<_>>().join("\n")
    }
}
