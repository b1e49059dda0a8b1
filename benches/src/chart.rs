//! A run as an SVG bar chart: each engine's mean speed on each suite, with the first engine at 1.

use crate::results::{Run, mean};

const WIDTH: f64 = 720.0;
const ROW_HEIGHT: usize = 18;

/// The labels end here and the bars begin.
const AXIS: f64 = 250.0;
const LONGEST_BAR: f64 = 360.0;

pub fn svg(run: &Run) -> String {
    let Some(subject) = run.engines.first() else { return String::new() };
    let title = format!("Speed relative to {} (geometric mean; longer is faster)", subject.name);
    let mut body = label(10.0, ROW_HEIGHT / 2, r#"font-weight="bold""#, &title);
    let mut y = ROW_HEIGHT * 2;
    for rows in run.speed_suites() {
        let bars: Vec<_> = (run.engines.iter())
            .filter_map(|engine| Some((engine, mean(rows, |row| row.speed(engine, subject))?)))
            .collect();
        let fastest = bars.iter().map(|&(_, (speed, _))| speed).fold(1.0, f64::max);
        body += &label(10.0, y, r#"font-weight="bold""#, &rows[0].suite.to_string());
        for (engine, (speed, note)) in bars {
            let length = speed / fastest * LONGEST_BAR;
            let colour = if engine.name == subject.name { "#c2571a" } else { "#9aa5b1" };
            body += &label(AXIS - 8.0, y, r#"text-anchor="end""#, &engine.to_string());
            body += &format!(
                "<rect x=\"{AXIS}\" y=\"{y}\" width=\"{length:.1}\" height=\"14\" fill=\"{colour}\"/>\n"
            );
            body += &label(AXIS + length + 6.0, y, "", &format!("{speed:.2}{note}"));
            y += ROW_HEIGHT;
        }
        y += ROW_HEIGHT;
    }
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y}" width="{WIDTH}"
 font-family="sans-serif" font-size="13" fill="#1f2933">
<rect width="100%" height="100%" fill="white"/>
{body}</svg>
"##
    )
}

fn label(x: f64, top: usize, attributes: &str, text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x=\"{x:.1}\" y=\"{}\" {attributes}>{text}</text>\n", top + 12)
}
