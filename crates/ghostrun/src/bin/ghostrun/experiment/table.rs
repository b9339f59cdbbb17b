//! Formats a study as a table for the terminal. The table is also valid Markdown.

use ghostrun::experiment::Tally;
use ghostrun::text::printable;

use super::study::Study;

/// The study's title and its table, with a row for each of `tallies`.
pub fn text(study: &Study, tallies: &[Tally]) -> String {
    let mut header: Vec<_> = study.axes.iter().map(|axis| axis.name.clone()).collect();
    header.extend(["success", "95% interval", "samples", "ms a try"].map(Into::into));
    header.extend((!study.published.is_empty()).then(|| "thesis".into()));
    let mut rows = vec![header];
    for (index, (cell, tally)) in study.cells.iter().zip(tallies).enumerate() {
        let label = |axis| printable(study.label(cell, axis)).replace('|', "\\|");
        let mut row: Vec<_> = (0..study.axes.len()).map(label).collect();
        let rate = tally.rate();
        row.extend([
            format!("{:.1}%", 100.0 * rate.value),
            format!("{:.1} to {:.1}", 100.0 * rate.low, 100.0 * rate.high),
            tally.samples.mean().map_or(String::new(), |mean| format!("{mean:.0}")),
            format!("{:.2}", tally.milliseconds_per_try()),
            study.published.get(index).map_or(String::new(), |percent| format!("{percent:.1}%")),
        ]);
        rows.push(row);
    }
    // Pad the columns that the header has: the axes' labels to the left, and numbers to the right.
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let mut text = format!("{}\n\n", study.title);
    for row in rows {
        for (column, (entry, width)) in row.iter().zip(&widths).enumerate() {
            text += &match column < study.axes.len() {
                true => format!("| {entry:width$} "),
                false => format!("| {entry:>width$} "),
            };
        }
        text += "|\n";
    }
    text + "\n"
}
