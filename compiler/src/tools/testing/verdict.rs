//! Holds what a test did against what it expects.

use std::fs;
use std::io;

use image::{Rgb, RgbImage};
use similar::TextDiff;

use super::case::{Outcome, Test, read_text};
use super::course;

/// The most lines of a difference that a report shows.
const MAX_LINES: usize = 40;

impl Test {
    /// All that is wrong. A picture that differs also gets files beside it that show how.
    pub fn judge(&self, outcome: &Outcome) -> Vec<String> {
        if self.is_from_course {
            return self.judge_streams(outcome).collect();
        }
        let expected = &self.expected;
        if !expected.errors.is_empty() || outcome.frame.is_none() {
            return difference("the errors", &expected.errors, &outcome.stderr)
                .or(outcome.frame.as_ref().map(|_| "it was not rejected".into()))
                .into_iter()
                .collect();
        }
        let has_files = ["out", "png"].iter().any(|kind| self.beside(kind).exists());
        let mut problems =
            Vec::from_iter(difference("standard error", &expected.stderr, &outcome.stderr));
        if outcome.status != expected.status {
            problems.push(format!("the status is {}, not {}", outcome.status, expected.status));
        }
        if !expected.printed.is_empty()
            || !has_files && !outcome.has_assertions && !self.is_recording()
        {
            let printed = outcome
                .stdout
                .lines()
                .filter_map(|line| Some(line.strip_prefix("print[")?.split_once("]: ")?.1.trim()));
            problems.extend(difference(
                "what it prints",
                &as_lines(&expected.printed),
                &as_lines(printed),
            ));
        }
        let mut lines = outcome.stdout.lines();
        let missing =
            expected.stdout.iter().find(|wanted| !lines.any(|line| line.trim() == *wanted));
        problems.extend(
            missing.map(|wanted| format!("standard output does not have `{wanted}` in its turn")),
        );
        problems.extend(self.judge_streams(outcome));
        problems.extend(
            outcome
                .frame
                .iter()
                .flat_map(|frame| self.judge_pixels(frame).chain(self.judge_picture(frame))),
        );
        if problems.is_empty()
            && !has_files
            && !outcome.has_assertions
            && !expected.check_anything()
        {
            let advice = if self.is_recording() {
                "run it with --update"
            } else {
                "add an `assert`, or a comment such as `// prints: 1`"
            };
            problems.push(format!("it checks nothing; {advice}"));
        }
        problems
    }

    /// Each file's ending, and what it should hold.
    fn streams(&self, outcome: &Outcome) -> Vec<(&'static str, String)> {
        match self.is_from_course {
            true => vec![("out", outcome.stdout.clone()), ("err", outcome.stderr.clone())],
            false => vec![("out", as_lines(outcome.stdout.lines().map(without_line_number)))],
        }
    }

    fn judge_streams(&self, outcome: &Outcome) -> impl Iterator<Item = String> {
        self.streams(outcome).into_iter().filter_map(|(kind, found)| {
            let path = self.beside(kind);
            let tidy = if self.is_from_course { course::without_banners } else { str::to_owned };
            let expected = read_text(&path).ok().or(self.is_from_course.then(String::new))?;
            difference(
                &path.display().to_string(),
                &tidy(&as_lines(expected.lines())),
                &tidy(&found),
            )
        })
    }

    fn judge_pixels(&self, frame: &RgbImage) -> impl Iterator<Item = String> {
        self.expected.pixels.iter().filter_map(|(x, y, wanted)| {
            let pixel = (frame.height() - 1)
                .checked_sub(*y)
                .and_then(|row| frame.get_pixel_checked(*x, row));
            let found = pixel.map_or("outside the window".into(), |Rgb([red, green, blue])| {
                format!("{red:02x}{green:02x}{blue:02x}")
            });
            (found != *wanted).then(|| format!("the pixel at {x} {y} is {found}, not {wanted}"))
        })
    }

    fn judge_picture(&self, frame: &RgbImage) -> Option<String> {
        let [reference, actual, diff] =
            ["png", "actual.png", "diff.png"].map(|kind| self.beside(kind));
        let bytes = fs::read(&reference).ok()?;
        let wanted = match gpl_runtime::images::decode(&bytes) {
            Ok(wanted) => image::DynamicImage::from(wanted).into_rgb8(),
            Err(reason) => {
                return Some(format!("{} cannot be read: {reason}", reference.display()));
            }
        };
        if wanted == *frame {
            self.remove_evidence();
            return None;
        }
        let (marked, count) = mark_differences(&wanted, frame);
        let evidence = frame.save(actual).and_then(|()| marked.save(&diff));
        let evidence = evidence.map_or_else(
            |error| error.to_string(),
            |()| format!("they are red in {}", diff.display()),
        );
        Some(format!("{count} pixels differ from {}; {evidence}", reference.display()))
    }

    fn remove_evidence(&self) {
        for kind in ["actual.png", "diff.png"] {
            let _ = fs::remove_file(self.beside(kind));
        }
    }

    /// Rewrites the files that it has, if they differ. A recording with none gets both. A game that
    /// has gone wrong changes nothing, and the course's files are the course's.
    pub fn update(&self, outcome: &Outcome) -> io::Result<()> {
        let is_sound =
            outcome.status == self.expected.status && outcome.stderr == self.expected.stderr;
        let Some(frame) = outcome.frame.as_ref().filter(|_| is_sound && !self.is_from_course)
        else {
            return Ok(());
        };
        let [output, picture] = ["out", "png"].map(|kind| self.beside(kind));
        let is_new = self.is_recording() && !output.exists() && !picture.exists();
        if is_new || self.judge_streams(outcome).next().is_some() {
            fs::write(output, &self.streams(outcome)[0].1)?;
        }
        if is_new || self.judge_picture(frame).is_some() {
            frame.save(picture).map_err(io::Error::other)?;
        }
        Ok(())
    }
}

/// The line number is dropped so that an edit above a `print` does not fail the test.
fn without_line_number(line: &str) -> &str {
    let numbered = line.strip_prefix("print[").or(line.strip_prefix("gpl["));
    numbered.and_then(|rest| rest.split_once("]: ")).map_or(line, |(_, text)| text)
}

fn as_lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().map(|line| format!("{}\n", line.as_ref())).collect()
}

fn difference(what: &str, expected: &str, found: &str) -> Option<String> {
    let shown = match () {
        _ if expected == found => return None,
        _ if expected.is_empty() => format!("{what} should be empty, but:\n{found}"),
        _ => {
            let diff = TextDiff::configure()
                .timeout(std::time::Duration::from_secs(1))
                .diff_lines(expected, found);
            format!("{what} differs (- expected, + found):\n{}", diff.unified_diff())
        }
    };
    Some(shown.lines().take(MAX_LINES).collect::<Vec<_>>().join("\n"))
}

/// Returns a picture in which the pixels that agree are pale, and the count of those that differ.
fn mark_differences(wanted: &RgbImage, found: &RgbImage) -> (RgbImage, usize) {
    let mut count = 0;
    let marked = RgbImage::from_fn(
        wanted.width().max(found.width()),
        wanted.height().max(found.height()),
        |x, y| match (wanted.get_pixel_checked(x, y), found.get_pixel_checked(x, y)) {
            (Some(wanted), Some(found)) if wanted == found => {
                Rgb(found.0.map(|channel| 191 + channel / 4))
            }
            _ => {
                count += 1;
                Rgb([255, 0, 0])
            }
        },
    );
    (marked, count)
}
