package config

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/redrain/redrain/config/internal/spelling"
)

var idPattern = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func parseID(text string) (string, error) {
	id := strings.TrimSpace(width.Fold.String(text))
	if !idPattern.MatchString(id) {
		return "", fmt.Errorf("%s is not an id; use 1 to 64 of A-Z, a-z, 0-9, _ and -", quote(text))
	}
	return id, nil
}

func parseDistrictID(text string) (string, error) {
	if text == "" || len(text) > maxIDBytes {
		return "", fmt.Errorf("%s is not a district's id; write the 1 to %d bytes that its boundary has", quote(text), maxIDBytes)
	}
	return text, nil
}

func parseName(text string) (string, error) {
	switch {
	case strings.TrimSpace(text) == "":
		return "", errors.New("is blank; write the name that players will see")
	case utf8.RuneCountInString(text) > maxNameRunes:
		return "", fmt.Errorf("is longer than %d characters; shorten it, and put long texts in params", maxNameRunes)
	case strings.ContainsFunc(text, unicode.IsControl):
		return "", fmt.Errorf("%s has a line break or a control character; keep it to one line", quote(text))
	}
	return text, nil
}

// parseLink keeps out javascript: and its kin, since pages show these links.
// Browsers drop spaces and read \ as /, so neither may hide a scheme or a host.
func parseLink(text string) (string, error) {
	if len(text) > maxLinkBytes {
		return "", fmt.Errorf("is longer than %d bytes; host the picture and link to it", maxLinkBytes)
	}
	link, err := url.Parse(text)
	if err == nil && text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r == '\\' || unicode.IsSpace(r) }) {
		web := (link.Scheme == "http" || link.Scheme == "https") && link.Hostname() != "" && link.User == nil
		if web || link.Scheme == "" && !strings.HasPrefix(text, "//") {
			return text, nil
		}
	}
	return "", fmt.Errorf("%s is not a link to a picture; write https://… or a relative path, without spaces or a password", quote(text))
}

func parseBool(text string) (bool, error) {
	value, ok := spelling.Bool(text)
	if !ok {
		return false, fmt.Errorf("%s is not known; write true or false", quote(text))
	}
	return value, nil
}

func oneOf[T ~string](words ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		if word := T(spelling.Fold(text)); slices.Contains(words, word) {
			return word, nil
		}
		choices := make([]string, len(words))
		for i, word := range words {
			choices[i] = string(word)
		}
		return "", fmt.Errorf("%s is not known; write %s", quote(text), strings.Join(choices, " or "))
	}
}

func countBetween(least, most int64) func(string) (int64, error) {
	return func(text string) (int64, error) {
		count, err := parseNumber(text, 0)
		if isAmbiguous(err) {
			return 0, err
		}
		if err != nil || count < least || count > most {
			return 0, fmt.Errorf("%s does not fit; write a whole number from %d to %d, without separators", quote(text), least, most)
		}
		return count, nil
	}
}

// parseQuota refuses 0, which a writer could mean as none or as no limit.
func parseQuota(text string) (int64, error) {
	if count, err := parseNumber(text, 0); err == nil && count == 0 {
		return 0, errors.New("0 would let nobody win; write 1 or more, or remove the key for no limit")
	}
	return countBetween(1, maxCount)(text)
}

// parseThousandths reads metres or km/h, with or without the unit.
func parseThousandths(text, unit string) (int64, error) {
	decimals := 3
	number, _ := spelling.CutUnit(text, "km/h", "kmh", "kph", "公里/小时")
	if unit == "metres" {
		var inKilometres bool
		if number, inKilometres = spelling.CutUnit(text, "km", "公里", "千米"); inKilometres {
			decimals += 3
		} else {
			number, _ = spelling.CutUnit(text, "metres", "meters", "meter", "m", "米")
		}
	}
	// Nobody pads a distance to 1.500 who does not mean 1500.
	plain, err := spelling.Number(number, !strings.HasSuffix(number, "0"))
	if err != nil {
		return 0, explainSpelling(text, err)
	}
	return parseDecimal(plain, decimals)
}

func measureFrom(least int64, unit string) func(string) (float64, error) {
	return func(text string) (float64, error) {
		thousandths, err := parseThousandths(text, unit)
		if isAmbiguous(err) {
			return 0, err
		}
		if err != nil || thousandths < least*1000 || thousandths > maxMeasure*1000 {
			return 0, fmt.Errorf("%s does not fit; write %s as a bare number from %d to %d, with at most 3 decimals", quote(text), unit, least, maxMeasure)
		}
		return float64(thousandths) / 1000, nil
	}
}
