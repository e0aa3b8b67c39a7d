//! The built-in font, which measures text for both formats and draws it for PNG.

use std::sync::LazyLock;

use tiny_skia::{Path, PathBuilder, Transform};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

static FACE: LazyLock<Face> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("DejaVu Sans is a font"));

fn glyph(character: char) -> GlyphId {
    FACE.glyph_index(character).unwrap_or_default()
}

fn scale(size: f32) -> f32 {
    size / f32::from(FACE.units_per_em())
}

fn advance(character: char, size: f32) -> f32 {
    f32::from(FACE.glyph_hor_advance(glyph(character)).unwrap_or(0)) * scale(size)
}

pub(crate) fn text_width(text: &str, size: f32) -> f32 {
    text.chars().map(|character| advance(character, size)).sum()
}

/// `text` on one line, without the characters that XML forbids, and no wider than `room`.
pub(super) fn fit(text: &str, size: f32, room: f32) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    if text_width(&text, size) <= room {
        return text;
    }
    let mut width = advance('…', size);
    let fits = |&character: &char| {
        width += advance(character, size);
        width <= room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// The shapes of the letters, with the start of the baseline at the origin.
pub(super) fn outline(text: &str, size: f32) -> Option<Path> {
    let mut pen = Pen { path: PathBuilder::new(), x: 0.0 };
    for character in text.chars() {
        FACE.outline_glyph(glyph(character), &mut pen);
        pen.x += advance(character, size) / scale(size);
    }
    pen.path.finish()?.transform(Transform::from_scale(scale(size), -scale(size)))
}

struct Pen {
    path: PathBuilder,
    x: f32,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + x1, y1, self.x + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + x1, y1, self.x + x2, y2, self.x + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
