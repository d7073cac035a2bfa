package config

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/redrain/redrain/config/internal/spelling"
)

var (
	errNotNumber = errors.New("not a number")
	errNegative  = errors.New("negative")
	errTooFine   = errors.New("too many decimals")
	errTooLarge  = errors.New("too large")
)

// ambiguity is a spelling that could mean two things. It says how to write each.
type ambiguity struct{ error }

func isAmbiguous(err error) bool { return errors.As(err, new(ambiguity)) }

// explainSpelling quotes the text that an ambiguity is about.
func explainSpelling(text string, err error) error {
	if errors.Is(err, spelling.ErrUnknown) {
		return err
	}
	return ambiguity{fmt.Errorf("%s %w", quote(text), err)}
}

// parseNumber is parseDecimal for a number in any country's spelling.
func parseNumber(text string, decimals int) (int64, error) {
	plain, err := spelling.Number(text, decimals >= 3)
	if err != nil {
		return 0, explainSpelling(text, err)
	}
	return parseDecimal(plain, decimals)
}

// parseDecimal returns the number in text times 10^decimals, exactly.
// It takes exponents because JSON writers use them: 1e-05.
func parseDecimal(text string, decimals int) (int64, error) {
	unsigned, negative := strings.CutPrefix(text, "-")
	mantissa, exponent, scientific := strings.Cut(strings.ToLower(unsigned), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := whole + fraction
	if digits == "" || strings.Trim(digits, "0123456789") != "" {
		return 0, errNotNumber
	}
	shift := decimals - len(fraction)
	if scientific {
		power, err := strconv.ParseInt(exponent, 10, 16)
		if err != nil {
			return 0, errNotNumber
		}
		shift += int(power)
	}
	if negative {
		return 0, errNegative
	}
	return shiftDigits(digits, shift)
}

func shiftDigits(digits string, shift int) (int64, error) {
	significant := strings.TrimRight(digits, "0")
	shift += len(digits) - len(significant)
	switch {
	case significant == "":
		return 0, nil
	case shift < 0:
		return 0, errTooFine
	case shift > 18:
		return 0, errTooLarge
	}
	value, err := strconv.ParseInt(significant+strings.Repeat("0", shift), 10, 64)
	if err != nil {
		return 0, errTooLarge
	}
	return value, nil
}

// formatDecimal writes value / 10^decimals with all its decimals.
func formatDecimal(value int64, decimals int) string {
	digits, negative := strings.CutPrefix(strconv.FormatInt(value, 10), "-")
	if decimals > 0 {
		digits = strings.Repeat("0", max(0, decimals+1-len(digits))) + digits
		point := len(digits) - decimals
		digits = digits[:point] + "." + digits[point:]
	}
	if negative {
		return "-" + digits
	}
	return digits
}
