package spelling

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	threeAfterMark = regexp.MustCompile(`^([1-9]\d{0,2})([.,])(\d{3})$`)
	grouped        = regexp.MustCompile(`^([1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?:[ '’_]\d{3})+))(?:([.,])(\d+))?$`)
	nonDigit       = regexp.MustCompile(`\D`)
)

// Number returns text with a decimal point and without separators of thousands.
// It refuses 1,500, and 1.500 too unless thousandths are expected. Whether the
// result is a number is for the caller to find.
func Number(text string, thousandths bool) (string, error) {
	text = strings.TrimPrefix(Fold(text), "+")
	if m := threeAfterMark.FindStringSubmatch(text); m != nil {
		if thousandths && m[2] == "." {
			return text, nil
		}
		small := strings.TrimSuffix(strings.TrimRight(m[1]+"."+m[3], "0"), ".")
		return "", fmt.Errorf("could be %s or %s, depending on the country; write thousands without a separator, and decimals after a point", m[1]+m[3], small)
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
