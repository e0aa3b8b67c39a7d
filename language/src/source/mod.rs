//! The texts that make up a model, and how faults in them are shown.

mod decode;
mod diagnostic;
mod render;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use diagnostic::{Diagnostic, Span};
pub(crate) use diagnostic::{brief, one_line};
pub use render::Severity;

use crate::Limit;
use crate::latex::Formula;

/// Every text that was read: files, and what was typed on the command line.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    texts: Vec<Text>,
    paths: Vec<PathBuf>,
    pub(crate) passed_over: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
struct Text {
    name: String,
    content: String,
    /// Where its lines end.
    breaks: Vec<usize>,
    /// The LaTeX that it was read from, which is where its faults are shown.
    origin: Option<Formula>,
}

impl Text {
    /// The line that a byte is in, from 1.
    fn line(&self, byte: usize) -> usize {
        1 + self.breaks.partition_point(|&end| end < byte)
    }
}

impl Sources {
    /// The files that were read or looked for, each once.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// A warning for each part of the texts that looks like an equation but was read as prose.
    pub fn passed_over(&self) -> &[Diagnostic] {
        &self.passed_over
    }

    /// What is written at `span`; nothing if the span belongs to other sources.
    pub fn text(&self, span: Span) -> &str {
        let text = self.texts.get(span.source as usize);
        text.and_then(|text| text.content.get(span.range())).unwrap_or_default()
    }

    /// The name of the text that `span` is in.
    pub(crate) fn name(&self, span: Span) -> &str {
        &self.texts[span.source as usize].name
    }

    /// `file:line`.
    pub(crate) fn place(&self, span: Span) -> String {
        format!(
            "{}:{}",
            self.name(span),
            self.texts[span.source as usize].line(span.start as usize)
        )
    }

    /// Adds a text, and returns the span of all of it.
    pub(crate) fn add(&mut self, name: &str, text: &str) -> Result<Span, Diagnostic> {
        // Spans count bytes in 32 bits, whatever the limit has been raised to.
        let size = u32::try_from(text.len()).map_or(usize::MAX, |size| size as usize);
        Limit::FILE_BYTES.check(size).map_err(|fault| fault.about(name))?;
        let content = decode::plain_lines(text);
        let span = Span { source: self.texts.len() as u32, start: 0, end: content.len() as u32 };
        let breaks = content.match_indices('\n').map(|(at, _)| at).collect();
        self.texts.push(Text { name: name.to_owned(), content, breaks, origin: None });
        Ok(span)
    }

    /// Adds an equation as it was read from LaTeX, and returns the span of all of it.
    pub(crate) fn add_formula(&mut self, formula: &Formula) -> Result<Span, Diagnostic> {
        let all = self.add("LaTeX", &formula.text)?;
        self.texts[all.source as usize].origin = Some(formula.clone());
        Ok(all)
    }

    /// Reads a file in any of the usual encodings, and returns the span of all of it.
    pub(crate) fn read(&mut self, path: &Path) -> Result<Span, Diagnostic> {
        if !self.paths.iter().any(|known| known == path) {
            self.paths.push(path.to_owned());
        }
        let name = path.display().to_string();
        let unreadable = |cause: &str| Diagnostic::new(format!("cannot read {name}: {cause}"));
        let most = Limit::FILE_BYTES.get() as u64;
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(most.saturating_add(1)).read_to_end(&mut bytes))
            .map_err(|cause| unreadable(&cause.to_string()))?;
        Limit::FILE_BYTES.check(bytes.len()).map_err(|fault| fault.about(&name))?;
        let text = decode::text(&bytes)
            .map_err(|cause| unreadable(cause).help("save it as plain text, in UTF-8"))?;
        self.add(&name, &text)
    }
}
