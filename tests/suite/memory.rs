//! Runs a game that churns strings, lists and objects under Valgrind.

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

pub fn trials() -> Vec<Trial> {
    let missing = (!has_program("valgrind")).then_some("valgrind");
    vec![trial_needing("memory/strings_and_lists_neither_leak_nor_dangle".into(), missing, check)]
}

fn check() {
    let [short, long] = [100, 1000].map(|ticks| {
        let folder = Folder::with_script(GAME.replace("TICKS", &ticks.to_string()));
        folder.build();
        let output = folder.run("valgrind", "--leak-check=full --errors-for-leak-kinds=definite,indirect --error-exitcode=9 ./game --headless");
        assert_eq!((output.status, output.printed()), (0, vec!["1"]), "{}", output.stderr);
        output.stderr.split_once("in use at exit: ").unwrap().1.lines().next().unwrap().to_owned()
    });
    assert_eq!(short, long, "what is in use at exit grows with the game");
}
