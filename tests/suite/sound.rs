//! What comes out of the mixer, sample by sample.

use std::f64::consts::TAU;
use std::io::Cursor;

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};
use libtest_mimic::Trial;

use crate::support::*;

/// The tests' games tick 100 times a second.
const FRAMES_PER_TICK: usize = 441;

pub fn trials() -> Vec<Trial> {
    trials!("sound":
        volume_and_pan_scale_each_side, sounds_add_up_and_clip, music_loops_until_it_is_stopped,
        other_rates_and_ogg_keep_their_pitch, beeps_have_their_pitch_and_length, a_flood_of_sounds_is_bounded,
        a_bad_sound_is_an_error_at_its_line, a_sine_stays_pure_at_any_rate_and_pitch, a_loop_repeats_to_the_sample,
        what_is_too_high_to_keep_is_left_out, unusual_wav_files_play_right, fades_are_even, each_kind_has_its_volume,
        loop_points_are_followed,
    )
}

pub fn wav(sample_rate: u32, samples: impl IntoIterator<Item = i16>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let format =
        WavSpec { channels: 1, sample_rate, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let mut writer = WavWriter::new(&mut bytes, format).unwrap();
    samples.into_iter().for_each(|sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

/// Plays a game both ways for 30 ticks, and returns its left and right samples. `start` runs before
/// the first tick and `later` in the eleventh. `level_sound` is 8192 for the length of five ticks.
fn listen(start: &str, later: &str) -> Vec<[i16; 2]> {
    let folder = Folder::with_script(format!(
        "import sound; import graphics; int tick_rate = 100; int voice; initialization {{ {start} }}
        animation wait(circle c) {{ if (ticks() == 11) {{ {later} }} }} circle clock(animation_block = wait);"
    ));
    folder.write("level.sound.wav", wav(44_100, [8192; 5 * FRAMES_PER_TICK]));
    folder.write(
        "slow.sound.wav",
        wav(8_000, (0..4000).map(|index| if index % 8 < 4 { 9000 } else { -9000 })),
    );
    folder.write(
        "tone.sound.ogg",
        std::fs::read(repository().join("tests/sounds/1000-hertz.ogg")).unwrap(),
    );
    dump(&folder)
}

fn dump(folder: &Folder) -> Vec<[i16; 2]> {
    let [native, interpreted] = ["run", "interpret"].map(|command| {
        folder
            .gplc(&format!("{command} game.gpl --headless --frames 30 --dump-sound out.wav --error-format classic"))
            .succeeded();
        WavReader::open(folder.path("out.wav"))
            .unwrap()
            .into_samples()
            .collect::<Result<Vec<i16>, _>>()
            .unwrap()
    });
    assert!(native == interpreted && native.len() == 2 * 30 * FRAMES_PER_TICK);
    native.as_chunks().0.to_vec()
}

/// The frame in the middle of each of these ticks, which count from 1, in 1,024ths of full scale.
fn levels<const N: usize>(frames: &[[i16; 2]], ticks: [usize; N]) -> [[i32; 2]; N] {
    ticks.map(|tick| {
        frames[(tick - 1) * FRAMES_PER_TICK + 220]
            .map(|sample| (f64::from(sample) / 32.0).round() as i32)
    })
}

/// How often the left side goes from below zero to above it in the first tenth of a second.
fn cycles(frames: &[[i16; 2]]) -> usize {
    let audible: Vec<_> =
        frames[..10 * FRAMES_PER_TICK].iter().filter(|[left, _]| *left != 0).collect();
    audible.windows(2).filter(|pair| pair[0][0] < 0 && pair[1][0] > 0).count()
}

fn volume_and_pan_scale_each_side() {
    let frames =
        listen("play(level_sound, 0.5, 0.75);", "set_volume(0.5); play(level_sound, 1, -1);");
    assert_eq!(
        levels(&frames, [1, 5, 6, 11, 16]),
        [[32, 128], [32, 128], [0, 0], [128, 0], [0, 0]]
    );
    let frames = listen("voice = play_looped(level_sound, 1, 0);", "adjust_voice(voice, 2, 1);");
    assert_eq!(levels(&frames, [10, 12]), [[256, 256], [0, 512]]);
}

fn sounds_add_up_and_clip() {
    let frames = listen(
        "play(level_sound); play(level_sound);",
        "play(level_sound, 3); play(level_sound, 3);",
    );
    assert_eq!((levels(&frames, [1]), frames[11 * FRAMES_PER_TICK]), ([[512, 512]], [i16::MAX; 2]));
}

fn music_loops_until_it_is_stopped() {
    let frames = listen(
        "play_music(slow_sound); play_music(level_sound); play_music(level_sound);",
        "stop_music();",
    );
    assert!(frames[..10 * FRAMES_PER_TICK].iter().all(|frame| *frame == [8191; 2]));
    assert_eq!(levels(&frames, [11, 30]), [[0, 0]; 2]);
    assert!(frames.windows(2).all(|pair| pair[0][0].abs_diff(pair[1][0]) < 100), "stopping clicks");
    let frames =
        listen("play_music(tone_sound); play_looped(level_sound, 1, 0);", "stop_sounds();");
    assert_eq!(levels(&frames, [12]), [[0, 0]]);
}

fn other_rates_and_ogg_keep_their_pitch() {
    for name in ["slow_sound", "tone_sound"] {
        assert!((99..=100).contains(&cycles(&listen(&format!("play({name});"), ""))), "{name}");
    }
    // The file lasts a fifth of a second.
    assert!(
        (99..=101)
            .contains(&cycles(&listen("play_music(tone_sound);", "")[20 * FRAMES_PER_TICK..]))
    );
}

fn beeps_have_their_pitch_and_length() {
    for wave in ["SQUARE", "SINE", "TRIANGLE", "SAW"] {
        let frames = listen(&format!("beep(440, 0.2, WAVE_{wave});"), "");
        assert!((43..=44).contains(&cycles(&frames)), "{wave}");
        assert_eq!(
            frames.iter().rposition(|frame| *frame != [0; 2]).unwrap() / FRAMES_PER_TICK,
            19
        );
    }
    assert!((59..=60).contains(&cycles(&listen("sweep(200, 1000, 0.1, WAVE_SINE);", ""))));
    assert!(
        (80..120)
            .contains(&cycles(&listen("beep(4000, 1, WAVE_NOISE); beep(sqrt(-1), -1, 99);", "")))
    );
}

fn a_flood_of_sounds_is_bounded() {
    let frames = listen("for (int i = 0; i < 5000; i++) play(level_sound, 1.0 / 64);", "");
    assert_eq!(levels(&frames, [2]), [[256, 256]]);
}

fn a_bad_sound_is_an_error_at_its_line() {
    let (whole, [ogg, ..]) = (wav(8000, [1; 4000]), encoded_sines());
    for (file, reason) in [
        (&whole[..2000], "cut short"),
        (&whole[..20], "damaged"),
        (&[&ogg[..], &ogg[..3000]].concat()[..], "cut short"),
        (&with_loop(&whole, 1, 0..100)[..], "back and forth"),
        (&with_loop(&whole, 0, 4000..4100)[..], "its loop holds no sound"),
        (&wav(8000, [])[..], "no sound"),
        (b"ID3", "WAV"),
    ] {
        let folder = Folder::with_script("import sound;\n\ninitialization { play(jump_sound); }");
        folder.write("jump.sound.wav", file);
        folder.gplc("game.gpl").failed_with(1, "game.gpl:3:23").failed_with(1, reason);
    }
    let output = Folder::with_script("import sound;\ninitialization { play(4); }")
        .gplc("interpret game.gpl --frames 1");
    output.failed_with(0, "game.gpl:2:18: error: 4 is not a sound resource");
}

/// The left side of a file that is played by this code, which knows it as `own_sound`.
fn hear(file: &[u8], code: &str) -> Vec<f64> {
    let folder = Folder::with_script(format!(
        "import sound; int tick_rate = 100; initialization {{ {code} }}"
    ));
    folder.write("own.sound", file);
    dump(&folder).iter().map(|[left, _]| f64::from(*left) / 32767.0).collect()
}

/// Each is a fifth of a second of 440 Hz, at half of full scale.
fn encoded_sines() -> [Vec<u8>; 4] {
    ["440-hertz.ogg", "440-hertz-at-11025.ogg", "440-hertz.mp3", "440-hertz-at-48000.flac"]
        .map(|name| std::fs::read(repository().join("tests/sounds").join(name)).unwrap())
}

fn sine(hertz: f64, rate: u32, count: u32) -> impl Iterator<Item = i16> {
    (0..count).map(move |frame| {
        (16384.0 * (TAU * hertz * f64::from(frame) / f64::from(rate)).sin()) as i16
    })
}

/// The height of one pitch in a twentieth of a second, and the decibels of all else beside it.
fn analyse(samples: &[f64], hertz: f64) -> (f64, f64) {
    let angles =
        (0..2205).map(|frame| TAU * hertz * f64::from(frame) / 44_100.0).zip(&samples[2205..]);
    let part = |wave: fn(f64) -> f64| {
        angles.clone().map(|(angle, sample)| wave(angle) * sample).sum::<f64>() / 1102.5
    };
    let (sine, cosine) = (part(f64::sin), part(f64::cos));
    let rest: f64 = angles
        .map(|(angle, sample)| (sample - sine * angle.sin() - cosine * angle.cos()).powi(2))
        .sum();
    let height = sine.hypot(cosine);
    (height, 10.0 * (rest / 1102.5 / height.powi(2)).log10())
}

fn a_sine_stays_pure_at_any_rate_and_pitch() {
    let plain = [8_000, 22_050, 96_000].map(|rate| wav(rate, sine(440.0, rate, rate / 4)));
    for (number, file) in plain.iter().chain(&encoded_sines()).enumerate() {
        for pitch in [0.5, 1.0, 1.5] {
            let samples = hear(file, &format!("set_pitch(play(own_sound), {pitch});"));
            let (height, noise) = analyse(&samples, 440.0 * pitch);
            assert!(
                (height - 0.5).abs() < 0.03 && noise < -45.0,
                "{number} at {pitch}: {height}, {noise} dB"
            );
        }
    }
}

fn what_is_too_high_to_keep_is_left_out() {
    let samples = hear(&wav(96_000, sine(30_000.0, 96_000, 24_000)), "play(own_sound);");
    assert!(samples[100..10_000].iter().all(|sample| sample.abs() < 0.001));
}

fn a_loop_repeats_to_the_sample() {
    for (number, file) in encoded_sines().iter().enumerate() {
        let samples = hear(file, "assert(sound_length(own_sound) == 0.2); play_music(own_sound);");
        assert!(samples[60..2200] == samples[8_880..11_020] && samples[45] != 0.0, "{number}");
    }
    // A longer one is decoded again for each round.
    let long = wav(44_100, (0..160_000).map(|frame| (frame % 9_973) as i16));
    let samples = hear(&long, "set_pitch(play_looped(own_sound, 1, 0), 16);");
    assert!(samples[20..3000] == samples[10_020..13_000] && samples[45] != 0.0);
}

/// Adds a sampler's loop to a WAV file. The kind 0 goes forwards.
fn with_loop(wav: &[u8], kind: u32, frames: std::ops::Range<u32>) -> Vec<u8> {
    let numbers = [60, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, kind, frames.start, frames.end - 1, 0, 0];
    let mut file = [wav, b"smpl", numbers.map(u32::to_le_bytes).as_flattened()].concat();
    let size = file.len() as u32 - 8;
    file[4..8].copy_from_slice(&size.to_le_bytes());
    file
}

fn loop_points_are_followed() {
    let music = "play_music(own_sound);";
    let ramp = wav(44_100, (0..200_000).map(|frame| (frame % 9_973) as i16));
    let (whole, looped) = (hear(&ramp, music), hear(&with_loop(&ramp, 0, 1000..4000), music));
    assert!(looped[..4000] == whole[..4000] && looped[7000..10_000] == whole[1000..4000]);
    assert!(hear(&with_loop(&ramp, 0, 1000..4000), "play(own_sound);") == whole);
    // A longer one is decoded again for each round.
    let long =
        hear(&with_loop(&ramp, 0, 16_000..160_000), "set_pitch(play_looped(own_sound, 1, 0), 16);");
    assert!(long[1020..4000] == long[10_020..13_000] && long[1045] != 0.0);
    // Its comments are LOOPSTART=2000 and LOOPLENGTH=3001.
    let tagged =
        hear(&std::fs::read(repository().join("tests/sounds/loop-points.ogg")).unwrap(), music);
    assert!(tagged[2000..5001] == tagged[8002..11_003] && tagged[2045] != 0.0);
}

fn unusual_wav_files_play_right() {
    let chunk = |name: &[u8], body: &[u8]| {
        [name, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
    };
    // Six channels of 24 bits in 32, of which only the centre has sound.
    let format = [
        0xfffe, 6, 44_100, 0, 9_824, 16, 24, 32, 22, 24, 0x3f, 0, 1, 0, 0, 0x10, 0x80, 0xaa00,
        0x3800, 0x719b,
    ];
    let frames =
        sine(440.0, 44_100, 11_025).flat_map(|sample| [0, 0, i32::from(sample) << 16, 0, 0, 0]);
    let data: Vec<_> = frames.flat_map(i32::to_le_bytes).collect();
    let chunks = [
        chunk(b"fmt ", &crate::aseprite::words(&format)),
        chunk(b"note", b"odd"),
        chunk(b"data", &data),
    ];
    let file = chunk(b"RIFF", &[&b"WAVE"[..], &chunks.concat()].concat());
    let (height, noise) = analyse(&hear(&file, "play(own_sound);"), 440.0);
    assert!((height - 0.3535).abs() < 0.001 && noise < -70.0, "{height}, {noise} dB");
}

fn fades_are_even() {
    let frames = listen("play_music(level_sound, 1, 0.08);", "stop_music(0.16);");
    assert_eq!(
        levels(&frames, [1, 4, 9, 11, 18, 27]).map(|[left, _]| left),
        [16, 112, 256, 248, 136, 0]
    );
    assert!(frames.windows(2).all(|pair| pair[0][0].abs_diff(pair[1][0]) < 4), "a fade has steps");
}

fn each_kind_has_its_volume() {
    let frames = listen(
        "set_music_volume(0.5); set_effects_volume(0.25); play_music(level_sound); play(level_sound, 1, 1);",
        "set_music_volume(0); set_speech_volume(0.125); play_speech(level_sound);",
    );
    assert_eq!(levels(&frames, [1, 8, 12]), [[128, 192], [128, 128], [32, 32]]);
    let peak = |volume| {
        listen(&format!("beep(440, 0.2, WAVE_SQUARE, {volume});"), "")
            .iter()
            .map(|[left, _]| left / 100)
            .max()
    };
    assert_eq!([1, 2].map(peak), [Some(64), Some(129)]);
}
