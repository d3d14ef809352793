//! Long scripts, for timing builds.

use std::path::{Path, PathBuf};

use crate::support::SCRATCH;

/// A script with the usual mix of arithmetic, branches, collisions and text.
pub fn long_script(lines: usize) -> PathBuf {
    const DECLARATIONS: &str = "int score@;\nforward animation move@(rectangle);\nrectangle walls@[12];\n\
        rectangle thing@(x = @, red = 0.5, animation_block = move@);\n";
    const BLOCK: &str = "animation move@(rectangle self) {
        self.x += self.user_int;
        self.y = floor(100 * sin(self.x + @));
        if (self.x < 0 || self.x > 500) {
            self.user_int = -self.user_int;
            score@ += 2;
        } else if (random(50) == 0) {
            self.visible = !self.visible;
        }
        for (i = 0; i < 12; i++) {
            if (walls@[i].visible && self touches walls@[i]) {
                walls@[i].visible = false;
                label.text = \"score \" + score@;
            }
        }\n}\n";
    let count = lines / (DECLARATIONS.lines().count() + BLOCK.lines().count());
    let repeat = |text: &str| {
        (0..count).map(|number| text.replace('@', &number.to_string())).collect::<String>()
    };
    let path = Path::new(SCRATCH).join(format!("lines-{lines}.gpl"));
    std::fs::write(
        &path,
        format!("int i; textbox label;\n{}{}", repeat(DECLARATIONS), repeat(BLOCK)),
    )
    .unwrap();
    path
}

/// An adventure of so many scenes, each with 1,000 lines, 16 objects and 40 events.
pub fn adventure(scenes: usize) -> PathBuf {
    const VERBS: [&str; 3] = ["Look", "Use", "Talk"];
    const OBJECT: &str = "object Thing@ {
    class = Prop%;
    member int uses;
    setPosition(40 * @, 200);
    setClickArea(-15, -15, 15, 15);
    caption = \"thing @\";
    visible = state != @;
    int worth() { return @ + uses + super.worth(); }
}\n";
    const BODY: &str = " {
    Ego:
    walk(target.x, target.y + 20);
    if (state == @) {
        \"I have seen thing @ of room # before.\"
        `That makes {target.uses} times.`
    } else if (target.uses > 2 && score < 100) {
        Thing@:
        \"Leave me alone, says @ in #.\"
        delay 10;
        score += worth();
    } else {
        \"It looks like any other, but it is number @.\"
        target.uses++;
        state = (state + @) % 16;
    }
    for (int i = 0; i < 3; i++) {
        target.x += i;
        delay;
    }
    if (score > 1000) enter(Room0);
}\n";
    let mut text = "import adventure;\nint score;\nobject Ego { walkSpeed = 50; }\nobject Look; object Use; object Talk;\n\
        object Prop0 { int worth() { return 1; } }\nobject Prop1 { class = Prop0; }\n".to_owned();
    for scene in 0..scenes {
        let fill = |template: &str, number: usize| {
            template
                .replace('@', &number.to_string())
                .replace('#', &scene.to_string())
                .replace("Prop%", &format!("Prop{}", number % 2))
        };
        text += &format!("scene Room{scene} {{\nint state;\n");
        (0..16).for_each(|object| text += &fill(OBJECT, object));
        (0..40).for_each(|event| {
            text += &format!(
                "event {} -> Thing{}{}",
                VERBS[event / 16],
                event % 16,
                fill(BODY, event % 16)
            )
        });
        text += "}\n";
    }
    text += &format!(
        "void tour() {{ for (int room = 1; room <= {scenes}; room++) {{ enter(room); for (thing in Prop0) trigger(Look, thing); delay 300; }} print(\"result \" + score); exit(0); }}\ninitialization {{ start tour(); }}\n"
    );
    let path = Path::new(SCRATCH).join(format!("adventure-{scenes}.gpl"));
    std::fs::write(&path, text).unwrap();
    path
}
