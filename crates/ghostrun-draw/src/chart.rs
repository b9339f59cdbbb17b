//! Success rates with their intervals, in panels that share their axes.

use std::f64::consts::{FRAC_PI_2, TAU};

use ghostrun_world::geometry::{Rect, Vec2, direction};

use crate::canvas::{Canvas, shortened};
use crate::page::{Key, LETTER, MARGIN, page};

const COLUMNS: usize = 2;
const PLOT: Vec2 = Vec2::new(460.0, 220.0);
/// The room for labels left of and above a plot, and below it.
const INSET: Vec2 = Vec2::new(44.0, 32.0);
const FOOT: f64 = 54.0;
const COLOURS: usize = 6;
/// The corners of each series' mark and the angle of the first, in quarter turns.
const MARKS: [(u8, f64); 5] = [(12, 0.0), (4, 0.5), (3, 3.0), (4, 0.0), (3, 1.0)];

pub struct Chart {
    pub title: String,
    pub summary: String,
    pub x_name: String,
    /// If all of them are numbers, they are drawn to scale and joined by curves.
    pub x_values: Vec<String>,
    pub series: Vec<String>,
    pub panels: Vec<Panel>,
}

pub struct Panel {
    pub title: String,
    /// For each series, one for each x value.
    pub rates: Vec<Vec<Rate>>,
}

/// From 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Chart {
    pub fn draw(&self) -> String {
        let mut canvas = Canvas::default();
        let step = PLOT + INSET + Vec2::new(MARGIN, FOOT);
        let right = step.x * self.panels.len().clamp(1, COLUMNS) as f64;
        let right = right.max(MARGIN + 1.8 * LETTER * self.title.len().min(60) as f64);
        let mut key = Key::new(right);
        for (series, name) in self.series.iter().enumerate() {
            key.add(&mut canvas, name, |canvas, at| mark(canvas, series, at));
        }
        for (index, panel) in self.panels.iter().enumerate() {
            let place = Vec2::new((index % COLUMNS) as f64, (index / COLUMNS) as f64);
            let corner = Vec2::new(MARGIN, key.bottom()) + step * place;
            canvas.text("heading", corner + Vec2::Y * 8.0, &shortened(&panel.title, 60));
            self.plot(&mut canvas, panel, Rect::spanning(corner + INSET, corner + INSET + PLOT));
        }
        let bottom = key.bottom() + step.y * self.panels.len().div_ceil(COLUMNS) as f64;
        page(&self.title, &self.summary, Vec2::new(right, bottom - MARGIN / 2.0), canvas)
    }

    fn plot(&self, canvas: &mut Canvas, panel: &Panel, area: Rect) {
        let y = |rate: f64| area.max.y - rate * PLOT.y;
        for percent in [0, 25, 50, 75, 100] {
            let y = y(f64::from(percent) / 100.0);
            canvas.line("grid", [area.min.x, area.max.x].map(|x| Vec2::new(x, y)));
            canvas.text("muted right", Vec2::new(area.min.x - 6.0, y), &format!("{percent}%"));
        }
        let (columns, is_scale) = self.columns(area);
        let slot = PLOT.x / columns.len() as f64;
        let mut taken = f64::NEG_INFINITY;
        for &(x, index) in &columns {
            let label = shortened(&self.x_values[index], ((slot / LETTER) as usize).max(5));
            let half = LETTER * label.chars().count() as f64 / 2.0;
            if x - half >= taken || !is_scale && slot > 5.0 * LETTER {
                canvas.text("muted centred", Vec2::new(x, area.max.y + 16.0), &label);
                taken = x + half + 4.0;
            }
        }
        canvas.text("centred", Vec2::new(area.centre().x, area.max.y + 36.0), &self.x_name);
        // Series stand a little apart, so that equal rates do not hide each other.
        let apart = (0.7 * slot / self.series.len() as f64).min(if is_scale { 4.0 } else { 22.0 });
        for (series, rates) in panel.rates.iter().enumerate() {
            let class = format!("curve series{}", series % COLOURS);
            let shift = apart * (series as f64 - (self.series.len() - 1) as f64 / 2.0);
            let points = columns.iter().map(|&(x, index)| (x + shift, rates[index]));
            if is_scale {
                canvas.line(&class, points.clone().map(|(x, rate)| Vec2::new(x, y(rate.value))));
            }
            for (x, rate) in points {
                canvas.line(&class, [rate.low, rate.high].map(|end| Vec2::new(x, y(end))));
                mark(canvas, series, Vec2::new(x, y(rate.value)));
            }
        }
    }

    /// The pixel and index of each x value from left to right, and whether they are to scale.
    fn columns(&self, area: Rect) -> (Vec<(f64, usize)>, bool) {
        let numbers: Option<Vec<f64>> =
            self.x_values.iter().map(|it| it.parse().ok().filter(|it: &f64| it.is_finite())).collect();
        let numbers = numbers.filter(|numbers| numbers.iter().any(|&it| it != numbers[0]));
        let is_scale = numbers.is_some();
        let values = numbers.unwrap_or_else(|| (0..self.x_values.len()).map(|it| it as f64).collect());
        let mut columns: Vec<_> = values.into_iter().zip(0..).collect();
        columns.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (least, most) = (columns[0].0, columns[columns.len() - 1].0);
        let margin = if is_scale { (most - least) / 20.0 } else { 0.5 };
        for (x, _) in &mut columns {
            *x = area.min.x + PLOT.x * (*x - least + margin) / (most - least + 2.0 * margin);
        }
        (columns, is_scale)
    }
}

fn mark(canvas: &mut Canvas, series: usize, at: Vec2) {
    let (corners, first) = MARKS[series % MARKS.len()];
    let radius = if corners > 4 { 3.4 } else { 4.4 };
    let angles = (0..corners).map(|corner| first * FRAC_PI_2 + TAU * f64::from(corner) / f64::from(corners));
    canvas
        .polygon(&format!("series{}", series % COLOURS), angles.map(|angle| at + direction(angle) * radius));
}
