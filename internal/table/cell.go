package table

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Number reads a finite decimal number, written with a point or a comma.
// Separators of thousands, hexadecimal, NaN and infinities are refused.
func Number(cell []byte) (value float64, ok bool) {
	digits := make([]byte, 0, 32) // stays on the stack
	for _, c := range cell {
		switch {
		case '0' <= c && c <= '9', c == '.', c == '-', c == '+', c == 'e', c == 'E':
			digits = append(digits, c)
		case c == ',':
			digits = append(digits, '.')
		default:
			return 0, false
		}
	}
	value, err := strconv.ParseFloat(string(digits), 64)
	return value, err == nil
}

// IsRounded reports whether a cell looks like 2.02207E+18, which is what Excel
// makes of a long id.
func IsRounded(cell []byte) bool {
	if !bytes.Contains(cell, []byte("E+")) || cell[1] != '.' && cell[1] != ',' && cell[1] != 'E' {
		return false
	}
	value, ok := Number(cell)
	return ok && value >= 1e11
}

// Normalize reduces a column's name to its letters and digits, in lower case
// and without accents, so that "Stop_Lat" and "ｓｔｏｐ lat" are the same.
func Normalize(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(name))
}

// Quote shows a cell in a message: short, and harmless to a terminal or a log.
func Quote(cell []byte) string {
	const mostBytes = 60
	if len(cell) <= mostBytes {
		return strconv.Quote(string(cell))
	}
	end := mostBytes
	for end > mostBytes-utf8.UTFMax && !utf8.RuneStart(cell[end]) {
		end--
	}
	return strconv.Quote(string(cell[:end]) + "…")
}
