package table

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// Unguard returns the text that a Writer was given for a cell.
func Unguard(cell []byte) []byte {
	if len(cell) > 0 && cell[0] == '\'' && needsGuard(cell) {
		return cell[1:]
	}
	return cell
}

// needsGuard looks past apostrophes, so that text which only seems guarded is
// guarded too and comes back as it was.
func needsGuard(text []byte) bool {
	first, _ := utf8.DecodeRune(bytes.TrimLeftFunc(text, func(r rune) bool {
		return r == '\'' || unicode.IsSpace(r) || unicode.IsControl(r)
	}))
	switch first {
	case '=', '+', '-', '@', '＝', '＋', '－', '＠':
		return true
	}
	return false
}
