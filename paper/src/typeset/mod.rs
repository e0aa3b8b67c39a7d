//! Trees → print. `layout` decides what stands where on the `page`; `tex` and `mathml` spell that.

mod layout;
mod lines;
mod mathml;
mod page;
mod rotation;
mod symbol;
mod tex;
mod text;

use eulagrange_language::Expr;
pub(crate) use text::latex_text;

pub(crate) use rotation::printed_name;
pub use rotation::with_printed_names;

/// The name of a function that no model has, whose argument is marked as a slip.
const MARKED: &str = "#slip";

/// The same expression, which stands out in MathML.
pub(crate) fn marked(expr: Expr) -> Expr {
    Expr::call(MARKED, vec![expr])
}

/// LaTeX without delimiters. It needs `amsmath`, and [`read`](crate::read()) reads it back.
pub fn latex(expr: &Expr) -> String {
    tex::spell(&layout::print(expr))
}

/// [`latex`] in lines that fit a page, where about so many letters stand before the first.
pub(crate) fn latex_lines(expr: &Expr, letters: usize) -> Vec<String> {
    let lines = lines::lines(layout::print(expr), 5.0 * letters as f64);
    lines.iter().map(tex::spell).collect()
}

/// One `<math display="block">` element of MathML Core, with the layout of [`latex`].
pub fn mathml(expr: &Expr) -> String {
    mathml::spell(&page::Print::Row(vec![layout::print(expr)]))
}
