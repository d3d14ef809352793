//! Runs games that churn strings, lists, objects and nested values under Valgrind.

use libtest_mimic::Trial;

use crate::support::*;

const GAME: &str = r#"
    import text;
    string log[];
    textbox labels[];
    string spell(int n, string so_far) {
        string parts[];
        split(so_far + " é" + n, " ", parts);
        for (part in parts) if (length(part) > 3) return upper(part) + repeat("-", n % 200);
        return n == 0 ? join(parts, "+") : spell(n / 3, replace(so_far, "é", "e") + " " + n);
    }
    animation chatter(textbox self) {
        self.user_int++;
        string word = spell(self.user_int * 7, self.text);
        self.text = slice(word + self.text, 0, 30);
        insert(log, 0, `{word} {self.user_int / 3.0}`);
        push(labels, spawn textbox(text = log[0], user_string = word));
        if (length(log) > 20) self.user_string = pop(log) + pop(log);
        if (length(labels) > 5) { destroy(labels[0]); remove(labels, 0); }
        if (self.user_int == TICKS) stop(word);
    }
    void stop(string last) { string held[] = {last + "!"}; print(length(log) > 0); exit(0); }
    textbox talker(animation_block = chatter);"#;

const NESTED: &str = r#"
    import lists;
    struct Note { string words; int[][] marks; string(int) spell; }
    class Owner { member Note[][string] books; }
    Owner[] owners;
    Note written(int count) {
        Note note = Note(`note {count} of many, many more`, {{count}, {}});
        Note earlier = note;
        note.spell = (number) => earlier.words + number;
        return note;
    }
    void annotate(ref Note note, Note[] others) {
        Note before = note;
        delay 2;
        push(note.marks, before.marks[0]);
        if (length(others) > 1) remove(others, 0);
    }
    int count;
    on tick {
        count++;
        Owner owner = spawn Owner(books = {"first": {written(count), written(count + 1)}});
        push(owners, owner);
        owner.books["second"] = owners[0].books["first"];
        sort_by(owner.books["second"], (note) => -length(note.spell(count % 12)));
        int script = start { annotate(owner.books["first"][1], owner.books["second"]); };
        if (count % 4 == 0) stop_script(script);
        if (length(owners) > 4) { remove(owners[0].books, "second"); destroy(owners[0]); remove(owners, 0); }
        if (count == TICKS) { Note[] held = owner.books["first"]; print(length(held) > 0); exit(0); }
    }"#;

pub fn trials() -> Vec<Trial> {
    let missing = (!has_program("valgrind")).then_some("valgrind");
    let trial = |(name, game)| {
        trial_needing(format!("memory/{name}_neither_leak_nor_dangle"), missing, move || {
            check(game)
        })
    };
    [("strings_and_lists", GAME), ("nested_values", NESTED)].map(trial).into()
}

fn check(game: &str) {
    let [short, long] = [100, 1000].map(|ticks| {
        let folder = Folder::with_script(game.replace("TICKS", &ticks.to_string()));
        folder.build();
        let output = folder.run("valgrind", "--leak-check=full --errors-for-leak-kinds=definite,indirect --error-exitcode=9 ./game --headless");
        assert_eq!((output.status, output.printed()), (0, vec!["1"]), "{}", output.stderr);
        output.stderr.split_once("in use at exit: ").unwrap().1.lines().next().unwrap().to_owned()
    });
    assert_eq!(short, long, "what is in use at exit grows with the game");
}
