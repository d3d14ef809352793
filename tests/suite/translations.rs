//! `gplc strings`, and the catalogues that come back from translators.

use libtest_mimic::Trial;

use crate::support::*;

pub fn trials() -> Vec<Trial> {
    trials!("translations": the_catalogue_lists_what_is_shown, a_translation_is_embedded, a_bad_catalogue_is_an_error, the_example_is_translated_whole,
        contexts_plurals_and_escapes_are_read)
}

const SCRIPT: &str = r#"import adventure; import conversations; import languages;
object Cat { member string motto = "I nap."; caption = "never shown"; }
void chat() {
    Cat: `Say "hello"\nto me.`
    say(motto);
    `I have {3 * 3} lives and {motto}`
    "I have no lives and no luck"
    say(motto + "?");
    print("not spoken");
    offer(1, "Goodbye.");
    choose(Cat);
}
initialization { start chat(); }
on tick { skipSpeech(); }"#;

const GERMAN: &str = r#"msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"

msgid "I nap."
msgstr "Ich döse."

#, fuzzy
msgid "Say \"hello\"\nto me."
msgstr "Unsure"

msgid "I have {0} lives and {1}"
msgstr ""
"{1} Und ich habe "
"{0} Leben"
"#;

fn the_catalogue_lists_what_is_shown() {
    let catalogue = Folder::with_script(SCRIPT).gplc("strings game.gpl").succeeded().stdout;
    let entries: Vec<_> = catalogue
        .trim()
        .split("\n\n")
        .skip(1)
        .map(|entry| entry.trim_end_matches("\nmsgstr \"\""))
        .collect();
    assert_eq!(
        entries,
        [
            "#: game.gpl:2\nmsgid \"I nap.\"",
            "#: game.gpl:4\nmsgid \"Say \\\"hello\\\"\\nto me.\"",
            "#: game.gpl:6\nmsgid \"I have {0} lives and {1}\"",
            "#: game.gpl:7\nmsgid \"I have no lives and no luck\"",
            "#: game.gpl:10\nmsgid \"Goodbye.\""
        ]
    );
}

fn a_translation_is_embedded() {
    for file in [GERMAN.to_owned(), format!("\u{feff}{}", GERMAN.replace('\n', "\r\n"))] {
        let folder = Folder::with_script(SCRIPT);
        folder.write("de.po", file);
        let flags = ["--frames=15", "--transcript", "--language=de"].map(String::from);
        let spoken =
            play_both_ways(&folder.path("game.gpl"), &flags, b"").output.succeeded().stdout;
        assert!(spoken.starts_with("Cat: Say \"hello\"\nto me.\nCat: Ich döse.\nCat: Ich döse. Und ich habe 9 Leben\nCat: I have no lives and no luck\nCat: Ich döse.?\n"), "{spoken}");
        folder
            .gplc("run game.gpl --headless --language=fr")
            .failed_with(2, "no translation called `fr`");
    }
}

fn a_bad_catalogue_is_an_error() {
    let folder = Folder::with_script(SCRIPT);
    for (file, words) in [
        (&b"msgid \"a\"\nmsgsrt \"b\""[..], "line 2"),
        (b"msgid \"a\"\nmsgstr \"\xe9\"", "UTF-8"),
        (b"msgid \"a\"\nmsgstr \"b", "never closed on line 2"),
        (b"# \"\nmsgid \"a\\\\\"\nmsgstr \"\"\n\"b\\\"", "never closed on line 4"),
        (b"msgid \"a {0}\"\nmsgstr \"{1}\"", "the hole {1}"),
    ] {
        folder.write("de.po", file);
        folder
            .gplc("game.gpl")
            .failed_with(1, "de.po is not a usable translation")
            .failed_with(1, words);
    }
}

fn the_example_is_translated_whole() {
    let folder = Folder::new();
    let example = repository().join("examples/moonpost");
    let wanted =
        execute(folder.command(GPLC).arg("strings").arg(example.join("main.gpl")), b"").stdout;
    let french = std::fs::read_to_string(example.join("fr.po")).unwrap();
    assert_eq!(
        wanted.lines().find(|line| line.starts_with("msgid") && !french.contains(line)),
        None
    );
}

fn contexts_plurals_and_escapes_are_read() {
    let folder = Folder::with_script(
        r#"import languages; string words[] = {"shut", "far", "egg", "eggs"}; initialization { for (word in words) print(translate(word)); }"#,
    );
    let entries = [
        r#"msgid "shut"|msgstr "schlie\303\237en \xc3\xa4 \\303""#,
        r#"msgctxt "state"|msgid "shut"|msgstr "zu""#,
        r#"msgctxt "place"|msgid "far"|msgstr "fern""#,
        r#"msgid "egg"|msgid_plural "eggs"|msgstr[0] "Ei"|msgstr[1] "Eier""#,
    ];
    folder.write("de.po", entries.join("||").replace('|', "\n"));
    let output = folder.gplc("interpret game.gpl --frames 1 --language de").succeeded();
    assert_eq!(output.printed(), [r"schließen ä \303", "fern", "Ei", "Eier"]);
}
