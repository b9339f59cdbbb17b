//! An SVG chart of success rates with their confidence intervals, in panels that share their axes.

use std::f64::consts::{FRAC_PI_2, TAU};

use ghostrun_world::geometry::{Rect, Vec2, direction};

use crate::canvas::{Canvas, shortened};
use crate::page::{LETTER_WIDTH, Legend, MARGIN, svg_page};

/// The number of panels in a row.
const PANELS_PER_ROW: usize = 2;
/// The width and height of a panel's plot, in pixels.
const PLOT_SIZE: Vec2 = Vec2::new(460.0, 220.0);
/// The room for labels to the left of a plot and above it, in pixels.
const INSET: Vec2 = Vec2::new(44.0, 32.0);
/// The room for labels below a plot, in pixels.
const FOOTER_HEIGHT: f64 = 54.0;
/// The number of colours that the style sheet has for series.
const COLOUR_COUNT: usize = 6;
/// The regular polygon that marks each series' points: its number of corners, and the angle of its first corner in
/// quarter turns. There is one shape fewer than there are colours, so that 30 series all differ.
const MARKS: [(u8, f64); 5] = [(12, 0.0), (4, 0.5), (3, 3.0), (4, 0.0), (3, 1.0)];

/// A chart of rates against one setting, for several series.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Chart {
    /// The chart's title.
    pub title: String,
    /// The line under the title.
    pub summary: String,
    /// The name of the setting along the x axis.
    pub x_name: String,
    /// The setting's values. If all of them are numbers, they are drawn to scale and joined by lines.
    pub x_values: Vec<String>,
    /// The name of each series, for the legend.
    pub series: Vec<String>,
    /// The plots, which are laid out two to a row.
    pub panels: Vec<Panel>,
}

/// One plot of a [`Chart`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Panel {
    /// The heading above the plot.
    pub title: String,
    /// For each series, one rate for each x value. A rate that is missing is not drawn.
    pub rates: Vec<Vec<Rate>>,
}

/// A rate with its confidence interval. All three figures are from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate {
    /// The rate that was measured.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

/// Where the x values lie along a plot.
struct XAxis {
    /// The x pixel of each value and its index in [`Chart::x_values`], from left to right.
    ticks: Vec<(f64, usize)>,
    /// Whether the values are numbers that are drawn to scale, and not categories that are spaced evenly.
    is_numeric: bool,
}

impl Panel {
    /// A plot with this heading. For each series, `rates` has one rate for each x value.
    pub fn new(title: String, rates: Vec<Vec<Rate>>) -> Self {
        Self { title, rates }
    }
}

impl Chart {
    /// The chart as the text of an SVG file.
    pub fn draw(&self) -> String {
        let mut canvas = Canvas::default();
        let panel_size = PLOT_SIZE + INSET + Vec2::new(MARGIN, FOOTER_HEIGHT);
        let panels_width = panel_size.x * self.panels.len().clamp(1, PANELS_PER_ROW) as f64;
        let title_width = MARGIN + 1.8 * LETTER_WIDTH * self.title.len().min(60) as f64;
        let right = panels_width.max(title_width);
        let mut legend = Legend::new(right);
        for (series, name) in self.series.iter().enumerate() {
            legend.add(&mut canvas, name, |canvas, at| draw_mark(canvas, series, at));
        }
        for (index, panel) in self.panels.iter().enumerate() {
            let column_and_row = Vec2::new((index % PANELS_PER_ROW) as f64, (index / PANELS_PER_ROW) as f64);
            let top_left = Vec2::new(MARGIN, legend.bottom()) + panel_size * column_and_row;
            canvas.text("heading", top_left + Vec2::Y * 8.0, &shortened(&panel.title, 60));
            self.draw_plot(
                &mut canvas,
                panel,
                Rect::spanning(top_left + INSET, top_left + INSET + PLOT_SIZE),
            );
        }
        let bottom = legend.bottom() + panel_size.y * self.panels.len().div_ceil(PANELS_PER_ROW) as f64;
        svg_page(&self.title, &self.summary, Vec2::new(right, bottom - MARGIN / 2.0), canvas)
    }

    fn draw_plot(&self, canvas: &mut Canvas, panel: &Panel, area: Rect) {
        let y_of = |rate: f64| area.max.y - rate * PLOT_SIZE.y;
        for percent in [0, 25, 50, 75, 100] {
            let y = y_of(f64::from(percent) / 100.0);
            canvas.line("grid", [area.min.x, area.max.x].map(|x| Vec2::new(x, y)));
            canvas.text("muted right", Vec2::new(area.min.x - 6.0, y), &format!("{percent}%"));
        }
        let Some(XAxis { ticks, is_numeric }) = self.x_axis(area) else { return };
        let width_per_tick = PLOT_SIZE.x / ticks.len() as f64;

        // Label each tick, unless its label would run into the one before.
        let mut labelled_until = f64::NEG_INFINITY;
        for &(x, index) in &ticks {
            let label = shortened(&self.x_values[index], ((width_per_tick / LETTER_WIDTH) as usize).max(5));
            let half_width = LETTER_WIDTH * label.chars().count() as f64 / 2.0;
            if x - half_width >= labelled_until || !is_numeric && width_per_tick > 5.0 * LETTER_WIDTH {
                canvas.text("muted centred", Vec2::new(x, area.max.y + 16.0), &label);
                labelled_until = x + half_width + 4.0;
            }
        }
        canvas.text("centred", Vec2::new(area.centre().x, area.max.y + 36.0), &self.x_name);

        // The series are shifted a little apart, so that equal rates do not hide each other.
        let series_count = self.series.len() as f64;
        let spacing = (0.7 * width_per_tick / series_count).min(if is_numeric { 4.0 } else { 22.0 });
        for (series, rates) in panel.rates.iter().enumerate() {
            let class = format!("curve series{}", series % COLOUR_COUNT);
            let shift = spacing * (series as f64 - (series_count - 1.0) / 2.0);
            let points = ticks.iter().filter_map(|&(x, index)| Some((x + shift, *rates.get(index)?)));
            if is_numeric {
                canvas.line(&class, points.clone().map(|(x, rate)| Vec2::new(x, y_of(rate.value))));
            }
            for (x, rate) in points {
                canvas.line(&class, [rate.low, rate.high].map(|end| Vec2::new(x, y_of(end))));
                draw_mark(canvas, series, Vec2::new(x, y_of(rate.value)));
            }
        }
    }

    /// Spreads the x values over `area`. `None` if there are none.
    fn x_axis(&self, area: Rect) -> Option<XAxis> {
        let parse = |text: &String| text.parse::<f64>().ok().filter(|number| number.is_finite());
        let numbers: Option<Vec<f64>> = self.x_values.iter().map(parse).collect();
        // Numbers that are all equal give no scale.
        let numbers = numbers.filter(|numbers| numbers.iter().any(|&number| number != numbers[0]));
        let is_numeric = numbers.is_some();
        let values = numbers.unwrap_or_else(|| (0..self.x_values.len()).map(|index| index as f64).collect());
        let mut ticks: Vec<_> = values.into_iter().zip(0..).collect();
        ticks.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let &(min, _) = ticks.first()?;
        let &(max, _) = ticks.last()?;
        let padding = if is_numeric { (max - min) / 20.0 } else { 0.5 };
        for (x, _) in &mut ticks {
            *x = area.min.x + PLOT_SIZE.x * (*x - min + padding) / (max - min + 2.0 * padding);
        }
        Some(XAxis { ticks, is_numeric })
    }
}

fn draw_mark(canvas: &mut Canvas, series: usize, at: Vec2) {
    let (corners, quarter_turns) = MARKS[series % MARKS.len()];
    let radius = if corners > 4 { 3.4 } else { 4.4 };
    let angles =
        (0..corners).map(|corner| quarter_turns * FRAC_PI_2 + TAU * f64::from(corner) / f64::from(corners));
    let class = format!("series{}", series % COLOUR_COUNT);
    canvas.polygon(&class, angles.map(|angle| at + direction(angle) * radius));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chart_with_missing_values_draws_the_rates_that_it_has() {
        let rate = Rate { value: 0.5, low: 0.4, high: 0.6 };
        let marks = |x_values: &[&str]| {
            let chart = Chart {
                x_values: x_values.iter().map(|&value| value.into()).collect(),
                panels: vec![Panel::new("One".into(), vec![vec![rate]])],
                ..Chart::default()
            };
            chart.draw().matches("<polygon class=\"series0\"").count()
        };
        assert_eq!([marks(&[]), marks(&["1", "2"])], [0, 1]);
    }
}
