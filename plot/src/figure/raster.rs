//! A figure as PNG.

use tiny_skia::{
    Color, FillRule, IntSize, LineJoin, Paint, PathBuilder, Pixmap, PixmapPaint, Stroke,
    StrokeDash, Transform,
};

use super::{Anchor, Colour, DASHES, DOT_RADIUS, Figure, INK, Mark, Text, WIDTH, encode, font};

/// Pixels of the file for each pixel of the layout, so that it stays sharp in print.
const DENSITY: f32 = 2.0;

impl Figure {
    /// The bytes of a PNG file.
    pub fn png(&self) -> Vec<u8> {
        let [width, height] = [WIDTH, self.height].map(|length| (length * DENSITY) as u32);
        let mut canvas = Pixmap::new(width, height).expect("a figure is never empty");
        canvas.fill(Color::WHITE);
        for mark in &self.marks {
            draw(&mut canvas, mark);
        }
        encode(width, height, png::ColorType::Rgba, canvas.data())
    }
}

/// None where the mark has no extent.
fn draw(canvas: &mut Pixmap, mark: &Mark) -> Option<()> {
    let page = Transform::from_scale(DENSITY, DENSITY);
    match mark {
        Mark::Line { points, colour, width, dashed } => {
            let dash = StrokeDash::new(DASHES.into(), 0.0).filter(|_| *dashed);
            let stroke =
                Stroke { width: *width, line_join: LineJoin::Round, dash, ..Stroke::default() };
            // Filling a path takes time quadratic in its crossings, so a solid line goes in pieces
            // that overlap by a segment. Dashes would start anew in each piece.
            let piece = if *dashed { points.len() } else { 32 };
            for first in (0..points.len()).step_by(piece) {
                let mut path = PathBuilder::new();
                path.move_to(points[first].0, points[first].1);
                points
                    .iter()
                    .skip(first + 1)
                    .take(piece + 1)
                    .for_each(|&(x, y)| path.line_to(x, y));
                canvas.stroke_path(&path.finish()?, &paint(*colour), &stroke, page, None);
            }
        }
        Mark::Dot((x, y), colour) => {
            let path = PathBuilder::from_circle(*x, *y, DOT_RADIUS)?;
            canvas.fill_path(&path, &paint(*colour), FillRule::Winding, page, None);
        }
        Mark::Text(Text { text, at: (x, y), size, anchor, upright }) => {
            let before = match anchor {
                Anchor::Start => 0.0,
                Anchor::Middle => 0.5,
                Anchor::End => 1.0,
            };
            let place = page
                .pre_translate(*x, *y)
                .pre_rotate(if *upright { -90.0 } else { 0.0 })
                .pre_translate(-before * font::text_width(text, *size), 0.0);
            let path = font::outline(text, *size)?;
            canvas.fill_path(&path, &paint(INK), FillRule::Winding, place, None);
        }
        Mark::Image(area, image) => {
            let size = IntSize::from_wh(image.columns as u32, image.rows() as u32)?;
            let data = image.pixels.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect();
            let place = page
                .pre_translate(area.left, area.top)
                .pre_scale(area.width / size.width() as f32, area.height / size.height() as f32);
            let pixels = Pixmap::from_vec(data, size)?;
            canvas.draw_pixmap(0, 0, pixels.as_ref(), &PixmapPaint::default(), place, None);
        }
    }
    Some(())
}

fn paint([red, green, blue]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}
