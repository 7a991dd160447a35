//! Charts, as SVG. plotters escapes the text in them.

use crate::text::{compact, thousands};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use std::ops::Range;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(213, 94, 0),
    RGBColor(86, 180, 233),
];
const BINS: usize = 24;

/// x, y, and y's interval.
pub type Series = Vec<(f64, f64, Option<[f64; 2]>)>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;
type Chart<'a, 'svg> =
    ChartContext<'a, SVGBackend<'svg>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

#[derive(Clone, Copy)]
pub enum Axis<'title> {
    Linear(&'title str),
    Logarithmic(&'title str),
    /// Only whole numbers get a label.
    #[cfg_attr(not(feature = "tune"), expect(dead_code))]
    Counted(&'title str),
}

fn colour(series: usize) -> RGBColor {
    COLOURS[series % COLOURS.len()]
}

pub fn css_colour(series: usize) -> String {
    let RGBColor(red, green, blue) = colour(series);
    format!("rgb({red},{green},{blue})")
}

fn chart(
    ranges: [Range<f64>; 2],
    titles: [&str; 2],
    x_label: &dyn Fn(&f64) -> String,
    draw: impl FnOnce(&mut Chart) -> Drawn,
) -> String {
    let mut svg = String::new();
    let draw_all = |svg: &mut String| -> Drawn {
        let area = SVGBackend::with_string(svg, (880, 320)).into_drawing_area();
        let [x, y] = ranges;
        let mut chart = ChartBuilder::on(&area)
            .margin(12)
            .margin_right(30)
            .x_label_area_size(44)
            .y_label_area_size(104)
            .build_cartesian_2d(x, y)?;
        let y_label = |y: &f64| {
            if y.abs() < 1000.0 {
                compact(*y, 4)
            } else {
                thousands(*y)
            }
        };
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style(("sans-serif", 16))
            .y_labels(7)
            .x_labels(12);
        mesh.x_desc(titles[0])
            .y_desc(titles[1])
            .x_label_formatter(x_label)
            .y_label_formatter(&y_label)
            .draw()?;
        draw(&mut chart)?;
        area.present()
    };
    draw_all(&mut svg).expect("writing to a string cannot fail");
    svg
}

/// The bar of one series among `count` that share the stretch from `left` to `right`.
fn bar(left: f64, right: f64, series: usize, count: usize) -> [f64; 2] {
    [series, series + 1]
        .map(|edge| left + (right - left) * (0.08 + 0.84 * edge as f64 / count as f64))
}

fn is_whole(x: f64) -> bool {
    (x - x.round()).abs() < 1e-6
}

fn whisker(x: f64, [low, high]: [f64; 2]) -> PathElement<(f64, f64)> {
    PathElement::new([(x, low), (x, high)], BLACK.mix(0.7).stroke_width(2))
}

pub fn histogram(scores: &[Vec<f64>]) -> String {
    let width = scores.iter().flatten().copied().fold(1.0, f64::max) * 1.001 / BINS as f64;
    let shares = |scores: &Vec<f64>| {
        let mut bins = [0.0; BINS];
        for score in scores {
            bins[(score / width) as usize] += 100.0 / scores.len() as f64;
        }
        bins
    };
    let shares: Vec<[f64; BINS]> = scores.iter().map(shares).collect();
    let tallest = shares.iter().flatten().copied().fold(1.0, f64::max);
    chart(
        [0.0..width * BINS as f64, 0.0..tallest * 1.05],
        ["score", "% of games"],
        &|x| thousands(*x),
        |chart| {
            for (series, bins) in shares.iter().enumerate() {
                for (bin, &share) in bins.iter().enumerate() {
                    if share > 0.0 {
                        let [start, end] = [bin, bin + 1].map(|edge| edge as f64 * width);
                        let [left, right] = bar(start, end, series, shares.len());
                        let corners = [(left, 0.0), (right, share)];
                        chart.draw_series([Rectangle::new(corners, colour(series).filled())])?;
                    }
                }
            }
            Ok(())
        },
    )
}

/// Each series has a share and its interval for each of the tiles.
pub fn tile_rates(all_series: &[Vec<(f64, [f64; 2])>], tiles: &[u32]) -> String {
    let label = |&x: &f64| match tiles.get(x.round() as usize) {
        Some(tile) if is_whole(x) => tile.to_string(),
        _ => String::new(),
    };
    chart(
        [-0.5..tiles.len() as f64 - 0.5, 0.0..100.0],
        ["tile", "% of games"],
        &label,
        |chart| {
            for (series, shares) in all_series.iter().enumerate() {
                for (place, &(share, ends)) in shares.iter().enumerate() {
                    let [left, right] = bar(
                        place as f64 - 0.5,
                        place as f64 + 0.5,
                        series,
                        all_series.len(),
                    );
                    chart.draw_series([Rectangle::new(
                        [(left, 0.0), (right, 100.0 * share)],
                        colour(series).filled(),
                    )])?;
                    let ends = ends.map(|end| 100.0 * end);
                    chart.draw_series([whisker(left.midpoint(right), ends)])?;
                }
            }
            Ok(())
        },
    )
}

pub fn curve(mut points: Series, x_axis: Axis, y_title: &str) -> String {
    let (Axis::Linear(x_title) | Axis::Logarithmic(x_title) | Axis::Counted(x_title)) = x_axis;
    if let Axis::Logarithmic(_) = x_axis {
        for (x, ..) in &mut points {
            *x = x.log10();
        }
    }
    points.sort_by(|first, second| first.0.total_cmp(&second.0));
    let left = points.first().map_or(0.0, |point| point.0);
    let right = points.last().map_or(0.0, |point| point.0);
    let margin = if right > left {
        (right - left) * 0.04
    } else {
        left.abs().max(1.0)
    };
    let top = points
        .iter()
        .map(|&(_, y, ends)| ends.map_or(y, |[_, high]| high))
        .fold(1.0, f64::max);
    let label = |&x: &f64| match x_axis {
        Axis::Logarithmic(_) => compact(10_f64.powf(x), 2),
        Axis::Counted(_) if !is_whole(x) => String::new(),
        _ => compact(x, 6),
    };
    chart(
        [left - margin..right + margin, 0.0..top * 1.08],
        [x_title, y_title],
        &label,
        |chart| {
            chart.draw_series(LineSeries::new(
                points.iter().map(|&(x, y, _)| (x, y)),
                colour(0).stroke_width(2),
            ))?;
            chart.draw_series(
                points
                    .iter()
                    .filter_map(|&(x, _, ends)| Some(whisker(x, ends?))),
            )?;
            chart.draw_series(
                points
                    .iter()
                    .map(|&(x, y, _)| Circle::new((x, y), 4, colour(0).filled())),
            )?;
            Ok(())
        },
    )
}
