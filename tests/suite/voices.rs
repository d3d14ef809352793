//! The ids of spoken lines, the script for actors, and the clips.

use libtest_mimic::Trial;

use crate::sound::wav;
use crate::support::*;

pub fn trials() -> Vec<Trial> {
    trials!("voices": the_script_lists_each_speakers_lines, a_clip_voices_and_times_its_line)
}

const SCRIPT: &str = r#"import adventure; import conversations; import graphics;
object Look; class Guard { void halt() { "Halt." } } object Ann { member string motto = "Onward."; } object Bo { class = Guard; }
event Look -> Bo {
    if (ticks() > 999) { Ann: "Late." return; }
    "Yes."
    print(ticks());
    Ann.say("Yes.");
    print(ticks());
    halt();
    print(ticks());
    Ann: "[#farewell] Bye."
    print(ticks());
    if (ticks() % 2) { Bo: say(motto); }
    "Who?"
    `{ticks()} ticks`
    offer(1, "Hello."); offerSilently(2, "(Leave.)");
}
initialization { trigger(Look, Bo); }"#;

/// Each line as its id and its words.
fn lines(folder: &Folder, flags: &str) -> Vec<(String, String)> {
    let script = folder.gplc(&format!("strings --script game.gpl {flags}")).stdout;
    let entries = script.split("\n\n").filter_map(|entry| entry.split_once("\n    "));
    entries.map(|(head, words)| (head.split(' ').next().unwrap().into(), words.into())).collect()
}

fn the_script_lists_each_speakers_lines() {
    let folder = Folder::with_script(SCRIPT);
    let found = lines(&folder, "");
    let speakers = found.iter().map(|(id, words)| {
        format!("{}{words}", id.trim_end_matches(|digit: char| digit.is_ascii_hexdigit()))
    });
    assert_eq!(
        speakers.collect::<Vec<_>>(),
        [
            "ann_Late.",
            "ann_Yes.",
            "farewellBye.",
            "bo_Yes.",
            "bo_Onward.",
            "guard_Halt.",
            "player_Hello.",
            "Who?"
        ]
    );
    // This is the CRC-32 of the words. Clips are named after it, so it may never change.
    assert_eq!(found[1].0, "ann_0199b105");
    folder.write("de.po", "msgid \"Halt.\"\nmsgstr \"Stehenbleiben.\"");
    assert_eq!(lines(&folder, "--language de")[5], (found[5].0.clone(), "Stehenbleiben.".into()));
}

fn a_clip_voices_and_times_its_line() {
    let folder = Folder::with_script(SCRIPT);
    let ids: Vec<_> = lines(&folder, "").into_iter().map(|(id, _)| id).collect();
    let clip = |name: &str, tenths: usize| {
        folder.write(&format!("voices/{name}.wav"), wav(8000, vec![9000; 800 * tenths]))
    };
    [(&ids[3], 3), (&ids[5], 28), (&ids[2], 8), (&format!("de/{}", ids[3]), 8)]
        .into_iter()
        .for_each(|(name, tenths)| clip(name, tenths));
    folder.write("de.po", "");
    let play = |flags: &str| {
        folder.gplc(&format!(
            "run game.gpl --headless --frames=260 --transcript --dump-sound=out.wav {flags}"
        ))
    };
    let output = play("").succeeded();
    assert_eq!(output.printed(), ["15", "67", "157", "187"]);
    assert!(output.stdout.contains("Ann: Bye.\n"));
    let samples: Vec<i16> =
        hound::WavReader::open(folder.path("out.wav")).unwrap().samples().flatten().collect();
    assert_eq!([5, 40, 100].map(|tick| samples[tick * 2940] > 8000), [true, false, true]);
    // Under a voice of the original, there is time to read the translation.
    assert_eq!(play("--language=de").printed(), ["30", "82", "172", "224"]);
    clip("bo_00000000", 1);
    folder.gplc("check game.gpl").failed_with(0, "bo_00000000.wav is the voice of no line");
    folder.write("voices/farewell.ogg", "OggS");
    folder.gplc("check game.gpl").failed_with(1, "farewell.ogg is not a usable voice");
}
