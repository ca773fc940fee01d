//! A progress bar on standard error, drawn only when that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use signpost_engine::{Progress, Step};

const REDRAW_EVERY: Duration = Duration::from_millis(100);

/// Runs `work`, showing the progress that it reports.
pub async fn show<T>(work: impl AsyncFnOnce(&Progress) -> T) -> T {
    let (progress, bar) = (Progress::default(), ProgressBar::new(0));
    let drawing = tokio::spawn(draw(progress.clone(), bar.clone()));
    let outcome = work(&progress).await;
    drawing.abort();
    bar.finish_and_clear();
    outcome
}

async fn draw(progress: Progress, bar: ProgressBar) {
    loop {
        tokio::time::sleep(REDRAW_EVERY).await;
        let Step { stage, done, total } = progress.step();
        if stage != bar.message() {
            bar.reset_eta();
        }
        let template =
            if total == 0 { "{spinner} {msg}" } else { "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left" };
        bar.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.set_length(total);
        bar.set_position(done);
        bar.set_message(stage);
    }
}
