//! A figure as SVG.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Anchor, Colour, DASHES, DOT_RADIUS, Figure, INK, Mark, Rectangle, Text, WIDTH};

impl Figure {
    /// The text of an SVG file.
    pub fn svg(&self) -> String {
        let (height, ink) = (self.height, hex(INK));
        let marks: String = self.marks.iter().map(|mark| element(mark) + "\n").collect();
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="DejaVu Sans, Verdana, sans-serif" fill="{ink}" stroke-linejoin="round">
<rect width="100%" height="100%" fill="white"/>
{marks}</svg>
"#
        )
    }
}

fn element(mark: &Mark) -> String {
    match mark {
        Mark::Line { points, colour, width, dashed } => {
            let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.2},{y:.2}")).collect();
            let (points, colour, [on, off]) = (points.join(" "), hex(*colour), DASHES);
            let dashes = dashed.then(|| format!(r#" stroke-dasharray="{on} {off}""#));
            let dashes = dashes.unwrap_or_default();
            format!(
                r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"{dashes}/>"#
            )
        }
        Mark::Dot((x, y), colour) => {
            format!(r#"<circle cx="{x:.2}" cy="{y:.2}" r="{DOT_RADIUS}" fill="{}"/>"#, hex(*colour))
        }
        Mark::Text(Text { text, at: (x, y), size, anchor, upright }) => {
            let anchor = match anchor {
                Anchor::Start => "start",
                Anchor::Middle => "middle",
                Anchor::End => "end",
            };
            let turn = if *upright { " rotate(-90)" } else { "" };
            let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            format!(
                r#"<text transform="translate({x:.2} {y:.2}){turn}" font-size="{size}" text-anchor="{anchor}">{text}</text>"#
            )
        }
        Mark::Image(Rectangle { left, top, width, height }, image) => {
            let data = STANDARD.encode(image.png());
            format!(
                r#"<image x="{left}" y="{top}" width="{width}" height="{height}" preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" href="data:image/png;base64,{data}"/>"#
            )
        }
    }
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
