//! A laid-out plot: the few kinds of mark that both formats draw.

mod font;
mod raster;
mod svg;

pub(crate) use font::text_width;

/// The width of every figure, in pixels.
pub(crate) const WIDTH: f32 = 900.0;
/// The size of all text but the title.
pub(crate) const TEXT: f32 = 13.0;
const INK: Colour = [34, 37, 42];
const DOT_RADIUS: f32 = 2.0;
const DASHES: [f32; 2] = [5.0, 4.0];

pub(crate) type Colour = [u8; 3];

/// A laid-out plot.
#[derive(Clone, Debug)]
pub struct Figure {
    height: f32,
    marks: Vec<Mark>,
}

#[derive(Clone, Debug)]
enum Mark {
    Line { points: Vec<(f32, f32)>, colour: Colour, width: f32, dashed: bool },
    Dot((f32, f32), Colour),
    Text(Text),
    Image(Rectangle, Image),
}

#[derive(Clone, Debug)]
struct Text {
    text: String,
    /// On the baseline.
    at: (f32, f32),
    size: f32,
    anchor: Anchor,
    /// Whether it reads upwards.
    upright: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

/// Pixels, row by row from the top.
#[derive(Clone, Debug)]
pub(crate) struct Image {
    pub columns: usize,
    pub pixels: Vec<Colour>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rectangle {
    pub left: f32,
    pub top: f32,
    pub width: f32,
    pub height: f32,
}

impl Rectangle {
    /// The point at these fractions of the way to the right and upwards.
    pub fn at(self, x: f32, y: f32) -> (f32, f32) {
        (self.left + x * self.width, self.top + (1.0 - y) * self.height)
    }
}

impl Figure {
    /// A figure with room for content so high and an axis under it, and where that content begins.
    pub(crate) fn titled(title: &str, content: f32) -> (Self, f32) {
        let top = if title.is_empty() { 20.0 } else { 46.0 };
        let mut figure = Self { height: top + content.max(0.0) + 56.0, marks: Vec::new() };
        let text = font::fit(title, 16.0, WIDTH - 32.0);
        let at = (WIDTH / 2.0, 29.0);
        figure.write(Text { text, at, size: 16.0, anchor: Anchor::Middle, upright: false });
        (figure, top)
    }

    pub(crate) fn line(
        &mut self,
        points: Vec<(f32, f32)>,
        colour: Colour,
        width: f32,
        dashed: bool,
    ) {
        self.marks.push(Mark::Line { points, colour, width, dashed });
    }

    pub(crate) fn dot(&mut self, at: (f32, f32), colour: Colour) {
        self.marks.push(Mark::Dot(at, colour));
    }

    pub(crate) fn image(&mut self, area: Rectangle, image: Image) {
        self.marks.push(Mark::Image(area, image));
    }

    /// Text, cut short if it is wider than `room`.
    pub(crate) fn text(&mut self, text: &str, at: (f32, f32), anchor: Anchor, room: f32) {
        let text = font::fit(text, TEXT, room);
        self.write(Text { text, at, size: TEXT, anchor, upright: false });
    }

    /// Centred text that reads upwards.
    pub(crate) fn upright_text(&mut self, text: &str, at: (f32, f32), room: f32) {
        let text = font::fit(text, TEXT, room);
        self.write(Text { text, at, size: TEXT, anchor: Anchor::Middle, upright: true });
    }

    fn write(&mut self, text: Text) {
        if !text.text.is_empty() {
            self.marks.push(Mark::Text(text));
        }
    }
}

impl Image {
    fn rows(&self) -> usize {
        self.pixels.len() / self.columns
    }

    fn png(&self) -> Vec<u8> {
        encode(
            self.columns as u32,
            self.rows() as u32,
            png::ColorType::Rgb,
            self.pixels.as_flattened(),
        )
    }
}

fn encode(width: u32, height: u32, colours: png::ColorType, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(colours);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(data));
    written.expect("the data fills the image, and memory takes every write");
    bytes
}
