//! Figures, read back as XML and as pixels.

use eulagrange_plot::{Figure, Grid, HeatMap, Lines, Panel, Series, Steps};

fn lines(text: &str, values: &[f64]) -> Figure {
    let series = [Series::line(text), Series::dashed("other")].map(|mut series| {
        series.extend(values.iter().enumerate().map(|(i, &y)| (i as f64, y)));
        series
    });
    let panels = vec![Panel { label: text.into(), series: series.into() }];
    Lines { title: text.into(), x_label: text.into(), panels }.figure()
}

/// The colour at fractions of the width and height, from the top left.
fn pixels(figure: &Figure) -> impl Fn(f64, f64) -> [u8; 3] + use<> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(figure.png())).read_info().unwrap();
    let mut data = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut data).unwrap();
    move |x, y| {
        let (column, row) = (x * f64::from(info.width), y * f64::from(info.height));
        let at = row as usize * info.line_size + 4 * column as usize;
        [data[at], data[at + 1], data[at + 2]]
    }
}

#[test]
fn text_stays_text() {
    let svg = lines("</text><b> & \"θ\"\0", &[0.0, 1.0]).svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    assert_eq!(texts.filter(|node| node.text() == Some("</text><b> & \"θ\" ")).count(), 4);
}

#[test]
fn any_values_stay_inside_the_figure() {
    let cases: [&[f64]; 5] =
        [&[], &[2.0, 2.0], &[f64::NAN, 1.0, f64::INFINITY], &[f64::MIN, f64::MAX], &[0.0, 5e-324]];
    for values in cases {
        let svg = lines("a", values).svg();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let numbers = |node: roxmltree::Node| -> Vec<f64> {
            let lists = ["points", "cx", "cy"].into_iter().filter_map(|name| node.attribute(name));
            lists.flat_map(|list| list.split([' ', ','])).map(|n| n.parse().unwrap()).collect()
        };
        let numbers: Vec<_> = document.descendants().flat_map(numbers).collect();
        assert!(!numbers.is_empty());
        assert!(numbers.iter().all(|n| (0.0..=900.0).contains(n)), "{values:?}");
    }
}

#[test]
fn a_png_shows_the_curve_and_its_title() {
    let pixel = pixels(&lines("A title", &[0.0, 1.0]));
    let along = || (0..2000).map(|i| f64::from(i) / 2000.0);
    assert!(along().any(|y| matches!(pixel(0.5, y), [0, 114, 178] | [213, 94, 0])));
    assert!(along().any(|x| pixel(x, 0.05)[0] < 64));
}

#[test]
fn a_heat_map_has_larger_values_up_and_to_the_right() {
    let rising = Steps { from: 0.0, to: 1.0, count: 2 };
    let falling = Steps { from: 1.0, to: 0.0, count: 2 };
    let mut grid = Grid::new(rising, falling);
    grid.set(0, 1, -3.0);
    grid.set(1, 0, 7.0);
    let pixel = pixels(&HeatMap { grids: vec![("z".into(), grid)], ..HeatMap::default() }.figure());
    assert_eq!(pixel(0.25, 0.7), [68, 1, 84]);
    assert_eq!(pixel(0.7, 0.25), [253, 231, 37]);
    assert_eq!(pixel(0.25, 0.25), [222, 222, 222]);
}
