package table

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/redrain/redrain/internal/table/internal/workbook"
)

// Number reads a finite decimal number, written with a point or a comma, in
// ASCII or full-width signs, with spaces around it or after its sign, or marked
// as text for Excel. Separators of thousands, hexadecimal, NaN, infinities,
// exponents from 100 and numbers of over 100 digits are refused.
func Number(cell []byte) (value float64, ok bool) {
	if value, ok := shortDecimal(cell); ok {
		return value, true
	}
	digits := make([]byte, 0, 32) // stays on the stack
	for _, c := range cell {
		switch {
		case '0' <= c && c <= '9', c == '.', c == '-', c == '+', c == 'e', c == 'E':
			digits = append(digits, c)
		case c == ',':
			digits = append(digits, '.')
		default:
			return typedNumber(cell)
		}
	}
	return parseFloat(digits)
}

// IsRounded reports whether a cell looks like 2.02207E+18 or 2.02207e+18, which
// is what Excel and other tools make of a long id.
func IsRounded(cell []byte) bool {
	plus := bytes.IndexByte(cell, '+')
	if plus < 2 || cell[plus-1] != 'E' && cell[plus-1] != 'e' || plus > 2 && cell[1] != '.' && cell[1] != ',' {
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

// exactDigits is how many decimal digits a float64 always holds exactly.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// shortDecimal reads what nearly all coordinates look like, such as -31.230416.
// It divides one exact number by another, and so rounds as strconv does.
func shortDecimal(cell []byte) (value float64, ok bool) {
	sign := 1.0
	if len(cell) > 0 && cell[0] == '-' {
		sign, cell = -1, cell[1:]
	}
	whole, digits, decimals := int64(0), len(cell), 0
	for i, c := range cell {
		switch {
		case c-'0' <= 9:
			whole = 10*whole + int64(c-'0')
		case c == '.' && digits == len(cell):
			digits, decimals = len(cell)-1, len(cell)-1-i
		default:
			return 0, false
		}
	}
	if digits == 0 || digits > exactDigits {
		return 0, false
	}
	return sign * float64(whole) / powersOfTen[decimals], true
}

// typedNumber is the slow path of Number, for signs and spaces beyond ASCII.
func typedNumber(cell []byte) (value float64, ok bool) {
	digits, spaced := make([]byte, 0, 32), false
	for _, r := range string(bytes.TrimPrefix(unwrap(trim(cell)), []byte("'"))) {
		switch r = plainSign(r); {
		case unicode.Is(unicode.Cf, r): // such as the direction marks in text pasted from web pages
		case unicode.IsSpace(r):
			spaced = len(bytes.TrimLeft(digits, "+-")) > 0
		case !spaced && strings.ContainsRune("0123456789.-+eE", r):
			digits = append(digits, byte(r))
		default:
			return 0, false
		}
	}
	return parseFloat(digits)
}

// parseFloat refuses the ends of a float64's range, where strconv takes hundreds of times longer.
func parseFloat(digits []byte) (value float64, ok bool) {
	if workbook.IsExtreme(digits) {
		return 0, false
	}
	value, err := strconv.ParseFloat(string(digits), 64)
	return value, err == nil
}

func plainSign(r rune) rune {
	switch {
	case strings.ContainsRune(",，。٫", r):
		return '.'
	case strings.ContainsRune("−‐‑‒–—﹣", r):
		return '-'
	case '！' <= r && r <= '～':
		return r - '！' + '!'
	case '٠' <= r && r <= '٩':
		return r - '٠' + '0'
	}
	return r
}

// unwrap takes the text out of ="00123", with which exports stop Excel from reading a number.
func unwrap(cell []byte) []byte {
	if len(cell) >= 3 && cell[0] == '=' && cell[1] == '"' && bytes.IndexByte(cell[2:], '"') == len(cell)-3 {
		return trim(cell[2 : len(cell)-1])
	}
	return cell
}

// trim removes spaces, and the invisible characters that pasting leaves around a cell.
func trim(cell []byte) []byte {
	if len(cell) == 0 || isVisibleASCII(cell[0]) && isVisibleASCII(cell[len(cell)-1]) {
		return cell
	}
	return bytes.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0xfeff || r == 0x200b || r == 0x200e || r == 0x200f || r == 0x2060 || 0x202a <= r && r <= 0x202e
	})
}

func isVisibleASCII(c byte) bool { return ' ' < c && c < utf8.RuneSelf }
