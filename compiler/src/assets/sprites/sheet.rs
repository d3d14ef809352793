//! An image as a sprite: one cel, or a grid with a loop in each row.

use gpl_abi::sprites::Cel;
use image::{GenericImageView, RgbaImage};

use super::{Builder, MAX_CELS};

/// `grid` is the size of a cel, if the file's name gives one.
pub fn read(
    image: RgbaImage,
    grid: Option<(u32, u32)>,
    builder: &mut Builder,
) -> Result<(), String> {
    builder.reserve(image.width(), image.height())?;
    let Some((width, height)) = grid else {
        let cel = builder.add_picture(&image);
        return builder.add_loop("", vec![Cel { anchor: (cel.width / 2, cel.height / 2), ..cel }]);
    };
    let (whole_width, whole_height) = image.dimensions();
    if !whole_width.is_multiple_of(width) || !whole_height.is_multiple_of(height) {
        return Err(format!(
            "it is {whole_width} x {whole_height}, which is not a whole number of {width} x \
             {height} cels"
        ));
    }
    if (whole_width / width * (whole_height / height)) as usize > MAX_CELS {
        return Err(format!("it has more than {MAX_CELS} cels"));
    }
    for top in (0..whole_height).step_by(height as usize) {
        let cut = |left| image.view(left, top, width, height).to_image();
        let mut pictures: Vec<_> = (0..whole_width).step_by(width as usize).map(cut).collect();
        // A short loop leaves the end of its row blank.
        while pictures.len() > 1
            && pictures.pop_if(|last| last.pixels().all(|pixel| pixel[3] == 0)).is_some()
        {}
        let cels = pictures.iter().map(|picture| builder.add_picture(picture)).collect();
        builder.add_loop("", cels)?;
    }
    Ok(())
}
