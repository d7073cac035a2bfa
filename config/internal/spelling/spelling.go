// Package spelling reads numbers, dates, times and durations as people write
// them. What could mean two things is refused with the way to write each.
package spelling

import (
	"errors"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/redrain/redrain/internal/message"
)

// ErrUnknown says that a text is no spelling of the value. Any other error is a
// message about an ambiguous text, and reads as a sentence once the text is put before it.
var ErrUnknown = errors.New("is not understood")

// Fold returns text in lower case, with plain digits, dashes and single spaces.
func Fold(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '〜':
			return '~'
		case r == '−' || unicode.Is(unicode.Pd, r):
			return '-'
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(width.Fold.String(text)))
	return strings.Join(strings.Fields(text), " ")
}

// Bool reads yes and no.
func Bool(text string) (value, ok bool) {
	switch Fold(text) {
	case "true", "yes", "y", "on", "1", "是", "ja", "wahr", "oui", "vrai", "sí", "si", "verdadero":
		return true, true
	case "false", "no", "n", "off", "0", "否", "nein", "falsch", "non", "faux", "falso":
		return false, true
	}
	return false, false
}

var (
	threeAfterMark = regexp.MustCompile(`^([1-9]\d{0,2})([.,])(\d{3})$`)
	grouped        = regexp.MustCompile(`^([1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?:[ '’_]\d{3})+))(?:([.,])(\d+))?$`)
	nonDigit       = regexp.MustCompile(`\D`)
)

// Number returns text with a decimal point and without separators of thousands.
// It refuses 1,500, and 1.500 too unless thousandths are expected. The caller must
// still check that the result is a number.
func Number(text string, thousandths bool) (string, error) {
	text = strings.TrimPrefix(Fold(text), "+")
	if m := threeAfterMark.FindStringSubmatch(text); m != nil {
		if thousandths && m[2] == "." {
			return text, nil
		}
		small := strings.TrimSuffix(strings.TrimRight(m[1]+"."+m[3], "0"), ".")
		return "", message.New("campaign:ambiguous_number", "could be %s or %s, depending on the country; write thousands without a separator, and decimals after a point", m[1]+m[3], small)
	}
	m := grouped.FindStringSubmatch(text)
	switch {
	case m == nil:
		return strings.Replace(text, ",", ".", 1), nil
	case m[2] == "":
		return nonDigit.ReplaceAllString(m[1], ""), nil
	case strings.Contains(m[1], m[2]):
		return "", ErrUnknown
	}
	return nonDigit.ReplaceAllString(m[1], "") + "." + m[3], nil
}

// CutUnit removes the first of units that stands before or after a number.
func CutUnit(text string, units ...string) (number string, found bool) {
	text = Fold(text)
	for _, unit := range units {
		if number, found = strings.CutSuffix(text, unit); !found {
			number, found = strings.CutPrefix(text, unit)
		}
		if found {
			return strings.TrimSpace(number), true
		}
	}
	return text, false
}
