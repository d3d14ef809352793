//! What a sound file says around its samples, where the decoder does not tell.

use std::ops::Range;

use symphonia::core::meta::Tag;

/// An ID3 tag can hold megabytes of pictures. It has a head of ten bytes, with seven bits in each of its size.
pub fn without_tags(mut file: &[u8]) -> &[u8] {
    while let Some(([b'I', b'D', b'3', _, _, _, size @ ..], rest)) = file.split_first_chunk::<10>()
    {
        let size = size.iter().fold(0, |size, byte| size << 7 | usize::from(*byte));
        file = rest.get(size..).unwrap_or_default();
    }
    file
}

pub fn is_streamed_wav(file: &[u8]) -> bool {
    matches!(file, [b'R', b'I', b'F', b'F', _, _, 0xff, 0x7f | 0xff, ..])
}

/// Whether it is an Ogg file that ends within a page. A page's head ends with a count, and that many sizes follow.
pub fn is_cut_ogg(mut file: &[u8]) -> bool {
    while file.starts_with(b"OggS") {
        let sizes = file.get(26).and_then(|count| file[27..].get(..usize::from(*count)));
        let length =
            sizes.map(|sizes| sizes.iter().map(|size| 1 + usize::from(*size)).sum::<usize>());
        let Some(rest) = length.and_then(|length| file.get(27 + length..)) else { return true };
        file = rest;
    }
    false
}

/// The frames of the first loop in a WAV file's `smpl` chunk.
pub fn sampler_loop(file: &[u8]) -> Result<Option<Range<u64>>, &'static str> {
    let mut chunks = file.strip_prefix(b"RIFF").and_then(|rest| rest.get(8..)).unwrap_or_default();
    while let Some((&[a, b, c, d, size @ ..], rest)) = chunks.split_first_chunk::<8>() {
        let (body, after) = rest.split_at(rest.len().min(u32::from_le_bytes(size) as usize));
        let number =
            |position: usize| body.as_chunks().0.get(position).map(|own| u32::from_le_bytes(*own));
        if &[a, b, c, d] == b"smpl"
            && let [Some(1..), Some(kind), Some(first), Some(last)] = [7, 10, 11, 12].map(number)
        {
            return match kind {
                0 => Ok(Some(first.into()..u64::from(last) + 1)),
                _ => Err("its loop goes backwards, or back and forth; make that a forward loop"),
            };
        }
        chunks = after.get(body.len() % 2..).unwrap_or_default();
    }
    Ok(None)
}

/// The frames that the comments `LOOPSTART`, and `LOOPLENGTH` or `LOOPEND`, give.
pub fn tagged_loop(tags: &[Tag]) -> Result<Option<Range<u64>>, &'static str> {
    let number = |name: &str| {
        let tag =
            tags.iter().find(|tag| tag.raw.key.replace(['_', '-'], "").eq_ignore_ascii_case(name));
        let number = tag.map(|tag| tag.raw.value.to_string().trim().parse::<u64>());
        number.transpose().or(Err("its loop points are not whole numbers; give them in samples"))
    };
    let (start, length, end) = (number("LOOPSTART")?, number("LOOPLENGTH")?, number("LOOPEND")?);
    let first = start.unwrap_or(0);
    let end =
        length.filter(|length| *length > 0).map(|length| first.saturating_add(length)).or(end);
    Ok(start.or(end).map(|_| first..end.filter(|end| *end > 0).unwrap_or(u64::MAX)))
}
