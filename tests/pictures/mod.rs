//! Pictures, layouts and puzzles from circles.

mod circles;
mod layouts;
mod shipped;
#[cfg(unix)]
mod terminal;

use itertools::Itertools;
use serde_json::Value;

use crate::common;

/// What the command prints for the definition `text`, which must have no warning.
#[track_caller]
fn output(text: &str, command: &str, flags: &[&str]) -> String {
    let run = common::run(&[("p.puz", text)], &[&[command, "p.puz"], flags].concat());
    assert!(run.code == 0 && !run.stderr.contains("arning"), "{text}\n{}", run.stderr);
    run.stdout
}

/// What `check` says of each text, when it comes after `start`.
pub fn diagnostics(start: &str, texts: &[&str]) -> String {
    let mut reports = texts.iter().map(|text| {
        let file = format!("{start}{text}");
        let run = common::run(&[("p.puz", &file)], &["check", "p.puz", "--format", "json"]);
        let report: Value = serde_json::from_str(&run.stdout).unwrap();
        let found = report["diagnostics"].as_array().unwrap().iter().map(|it| {
            let [severity, message, hint] =
                ["severity", "message", "hint"].map(|field| it[field].as_str().unwrap());
            format!("  {}:{}: {severity}: {message}\n    {hint}", it["line"], it["column"])
        });
        format!("{text}\n{}", found.format("\n"))
    });
    reports.join("\n\n")
}

/// The color of each sticker in a picture.
fn fills(svg: &str) -> Vec<&str> {
    let stickers = svg.split("class=\"stickers\"").nth(1).unwrap().split("</g>").next().unwrap();
    stickers.split(" fill=\"").skip(1).map(|rest| &rest[..7]).collect()
}

/// The colors of a net, row by row, whatever its scale and whichever parts are marks.
pub fn colors_by_place(svg: &str) -> Vec<String> {
    let net = svg.split("class=\"inks\"").next().unwrap();
    let stickers = net.split("<path d=\"M").skip(1).map(|path| {
        let numbers =
            path.split('Z').next().unwrap().split([' ', 'L']).map(|it| it.parse::<f64>().unwrap());
        let (x, y) =
            numbers.tuples().fold((0.0, 0.0), |(x, y), (across, down)| (x + across, y + down));
        (y.round() as i64, x as i64, path.split("fill=\"").nth(1).unwrap()[..7].to_owned())
    });
    stickers.sorted().map(|(.., color)| color).collect()
}
