package workbook

import (
	"bytes"
	"encoding/hex"
	"unicode/utf16"
	"unicode/utf8"
)

// readSharedStrings writes their texts at the start of the scratch file.
// String i lies there from bounds[i] up to bounds[i+1].
func readSharedStrings(a *archive, part string, out *scratch) (bounds []uint32, err error) {
	if !a.has(part) {
		return nil, nil
	}
	// Growing would need the memory twice.
	bounds = make([]uint32, 1, 1+min(maxSharedStrings, a.parts[part].UncompressedSize64/uint64(len("<si/>"))))
	var text []byte
	err = a.scan(part, maxUnpackedBytes, func(s *scanner) {
		for s.nextChild(1) {
			if !s.is("si") {
				continue
			}
			if len(bounds) > maxSharedStrings {
				s.fail(tooMany(maxSharedStrings, "different texts"))
				return
			}
			text = appendRichText(text[:0], s)
			s.fail(out.write(text))
			bounds = append(bounds, uint32(out.size)) //nolint:gosec // 1 GiB in any encoding is less than 4 GiB in UTF-8
		}
	})
	return bounds, err
}

// appendRichText adds the text of an <si> or an <is>: plain or in runs, without its phonetic guide.
func appendRichText(text []byte, s *scanner) []byte {
	start, inRun := len(text), false
	for depth := s.depth; s.next(depth); {
		if s.depth == depth+1 {
			inRun = s.is("r")
		}
		if s.is("t") && (s.depth == depth+1 || s.depth == depth+2 && inRun) {
			text = s.appendText(text)
		}
	}
	return text[:start+len(decodeEscapes(text[start:]))]
}

// decodeEscapes replaces each _x000D_ with its character, in place.
func decodeEscapes(text []byte) []byte {
	const length = len("_x000D_")
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	decoded := text[:0]
	for len(text) > 0 {
		if len(text) >= length && text[0] == '_' && text[1] == 'x' && text[length-1] == '_' {
			var code [2]byte
			if _, err := hex.Decode(code[:], text[2:length-1]); err == nil {
				if r := rune(code[0])<<8 | rune(code[1]); !utf16.IsSurrogate(r) {
					decoded = utf8.AppendRune(decoded, r)
				}
				text = text[length:]
				continue
			}
		}
		decoded, text = append(decoded, text[0]), text[1:]
	}
	return decoded
}
